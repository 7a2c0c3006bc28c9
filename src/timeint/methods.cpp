// The coefficients of the built-in methods.

#include <algorithm>
#include <cmath>
#include <map>

#include "timeint/tableau.hpp"

namespace larmor {
namespace {

using Rows = std::vector<std::vector<double>>;

/// A method whose last stage is its result.
Butcher stiffly_accurate(const Rows& a) {
  Butcher method{a, a.back()};
  method.b.resize(a.size());
  return method;
}

/// The explicit part shares the weights of the stiffly accurate implicit one.
Tableau shared_weights(const std::string& name, int order, const Rows& explicit_a, const Rows& implicit_a,
                       const std::vector<double>& embedded = {}) {
  return {name, order, {explicit_a, implicit_a.back(), embedded}, {{implicit_a, implicit_a.back(), embedded}}};
}

/// Ascher, Ruuth and Spiteri (1997).
std::vector<Tableau> ars() {
  const double g = 1 - std::sqrt(0.5);
  const double d = 1 - 1 / (2 * g);
  const double h = (3 + std::sqrt(3.0)) / 6;
  return {{"IMEX Euler", 1, stiffly_accurate({{}, {1}}), stiffly_accurate({{}, {0, 1}})},
          {"ARS222", 2, stiffly_accurate({{}, {g}, {d, 1 - d}}), stiffly_accurate({{}, {0, g}, {0, 1 - g, g}})},
          {"ARS233",
           3,
           {{{}, {h}, {h - 1, 2 * (1 - h)}}, {0, 0.5, 0.5}},
           {{{{}, {0, h}, {0, 1 - 2 * h, h}}, {0, 0.5, 0.5}}}},
          {"ARS443", 3,
           stiffly_accurate({{}, {0.5}, {11. / 18, 1. / 18}, {5. / 6, -5. / 6, 0.5}, {0.25, 1.75, 0.75, -1.75}}),
           stiffly_accurate({{}, {0, 0.5}, {0, 1. / 6, 0.5}, {0, -0.5, 0.5, 0.5}, {0, 1.5, -1.5, 0.5, 0.5}})}};
}

/// Shu and Osher (1988), Spiteri and Ruuth (2002); and Pareschi and Russo (2005) for the implicit parts.
std::vector<Tableau> ssp() {
  const Butcher heun{{{}, {1}}, {0.5, 0.5}};
  const Butcher third{{{}, {1}, {0.25, 0.25}}, {1. / 6, 1. / 6, 2. / 3}};
  const Butcher fourth{{{},
                        {0.391752226571890},
                        {0.217669096261169, 0.368410593050371},
                        {0.082692086657811, 0.139958502191896, 0.251891774271694},
                        {0.067966283637115, 0.115034698504632, 0.207034898597386, 0.544974750228521}},
                       {0.146811876084787, 0.248482909444976, 0.104258830331981, 0.274438900901351, 0.226007483236906}};
  const double g = 1 - std::sqrt(0.5);
  const double alpha = 0.24169426078821;
  const double beta = 0.06042356519705;
  const double eta = 0.12915286960590;
  return {{"SSP2_222", 2, heun, {{{{g}, {1 - 2 * g, g}}, heun.b}}},
          shared_weights("SSP2_332", 2, {{}, {0.5}, {0.5, 0.5}}, {{0.25}, {0, 0.25}, {1. / 3, 1. / 3, 1. / 3}}),
          {"SSP3_332", 2, third, {{{{g}, {1 - 2 * g, g}, {0.5 - g, 0, g}}, third.b}}},
          {"SSP3_433",
           3,
           {{{}, {0}, {0, 1}, {0, 0.25, 0.25}}, {0, 1. / 6, 1. / 6, 2. / 3}},
           {{{{alpha}, {-alpha, alpha}, {0, 1 - alpha, alpha}, {beta, eta, 0.5 - beta - eta - alpha, alpha}},
             {0, 1. / 6, 1. / 6, 2. / 3}}}},
          {"SSPRK22", 2, heun, {}},
          {"SSPRK33", 3, third, {}},
          {"SSPRK54", 4, fourth, {}}};
}

Butcher from_two_registers(const TwoRegisters& form) {
  const auto& [keep, take] = form;
  Butcher method;
  std::vector<double> q;
  for (std::size_t stage = 0; stage < keep.size(); ++stage) {
    method.a.push_back(method.b);
    for (double& weight : q) weight *= keep[stage];
    q.push_back(1);
    method.b.push_back(0);
    for (std::size_t j = 0; j <= stage; ++j) method.b[j] += take[stage] * q[j];
  }
  return method;
}

/// Carpenter and Kennedy (1994), solution 3.
Tableau lsrk54() {
  const TwoRegisters form{
      {0, -567301805773. / 1357537059087, -2404267990393. / 2016746695238, -3550918686646. / 2091501179385,
       -1275806237668. / 842570457699},
      {1432997174477. / 9575080441755, 5161836677717. / 13612068292357, 1720146321549. / 2090206949498,
       3134564353537. / 4481467310338, 2277821191437. / 14882151754819}};
  return {"LSRK54", 4, from_two_registers(form), {}, form};
}

/// Giraldo, Kelly and Constantinescu (2013).
Tableau ark2() {
  const double g = 1 - std::sqrt(0.5);
  const double d = std::sqrt(0.125);
  const double a = (3 + std::sqrt(8.0)) / 6;
  return shared_weights("ARK2", 2, {{}, {2 * g}, {1 - a, a}}, {{}, {g, g}, {d, d, g}}, {(1 - d) / 2, (1 - d) / 2, d});
}

/// Kennedy and Carpenter (2003), ARK3(2)4L[2]SA.
Tableau ark3() {
  const double g = 1767732205903. / 4055673282236;
  return shared_weights(
      "ARK3", 3,
      {{},
       {2 * g},
       {5535828885825. / 10492691773637, 788022342437. / 10882634858940},
       {6485989280629. / 16251701735622, -4246266847089. / 9704473918619, 10755448449292. / 10357097424841}},
      {{},
       {g, g},
       {2746238789719. / 10658868560708, -640167445237. / 6845629431997, g},
       {1471266399579. / 7840856788654, -4482444167858. / 7529755066697, 11266239266428. / 11593286722821, g}},
      {2756255671327. / 12835298489170, -10771552573575. / 22201958757719, 9247589265047. / 10645013368117,
       2193209047091. / 5459859503100});
}

/// ARK4(3)6L[2]SA.
Tableau ark4() {
  return shared_weights(
      "ARK4", 4,
      {{},
       {0.5},
       {13861. / 62500, 6889. / 62500},
       {-116923316275. / 2393684061468, -2731218467317. / 15368042101831, 9408046702089. / 11113171139209},
       {-451086348788. / 2902428689909, -2682348792572. / 7519795681897, 12662868775082. / 11960479115383,
        3355817975965. / 11060851509271},
       {647845179188. / 3216320057751, 73281519250. / 8382639484533, 552539513391. / 3454668386233,
        3354512671639. / 8306763924573, 4040. / 17871}},
      {{},
       {0.25, 0.25},
       {8611. / 62500, -1743. / 31250, 0.25},
       {5012029. / 34652500, -654441. / 2922500, 174375. / 388108, 0.25},
       {15267082809. / 155376265600, -71443401. / 120774400, 730878875. / 902184768, 2285395. / 8070912, 0.25},
       {82889. / 524892, 0, 15625. / 83664, 69875. / 102672, -2260. / 8211, 0.25}},
      {4586570599. / 29645900160, 0, 178811875. / 945068544, 814220225. / 1159782912, -3700637. / 11593932,
       61727. / 225920});
}

/// ARK5(4)8L[2]SA.
Tableau ark5() {
  const double g = 41. / 200;
  return shared_weights(
      "ARK5", 5,
      {{},
       {2 * g},
       {367902744464. / 2072280473677, 677623207551. / 8224143866563},
       {1268023523408. / 10340822734521, 0, 1029933939417. / 13636558850479},
       {14463281900351. / 6315353703477, 0, 66114435211212. / 5879490589093, -54053170152839. / 4284798021562},
       {14090043504691. / 34967701212078, 0, 15191511035443. / 11219624916014, -18461159152457. / 12425892160975,
        -281667163811. / 9011619295870},
       {19230459214898. / 13134317526959, 0, 21275331358303. / 2942455364971, -38145345988419. / 4862620318723, -1. / 8,
        -1. / 8},
       {-19977161125411. / 11928030595625, 0, -40795976796054. / 6384907823539, 177454434618887. / 12078138498510,
        782672205425. / 8267701900261, -69563011059811. / 9646580694205, 7356628210526. / 4942186776405}},
      {{},
       {g, g},
       {41. / 400, -567603406766. / 11931857230679, g},
       {683785636431. / 9252920307686, 0, -110385047103. / 1367015193373, g},
       {3016520224154. / 10081342136671, 0, 30586259806659. / 12414158314087, -22760509404356. / 11113319521817, g},
       {218866479029. / 1489978393911, 0, 638256894668. / 5436446318841, -1179710474555. / 5321154724896,
        -60928119172. / 8023461067671, g},
       {1020004230633. / 5715676835656, 0, 25762820946817. / 25263940353407, -2161375909145. / 9755907335909,
        -211217309593. / 5846859502534, -4269925059573. / 7827059040749, g},
       {-872700587467. / 9133579230613, 0, 0, 22348218063261. / 9555858737531, -1143369518992. / 8141816002931,
        -39379526789629. / 19018526304540, 32727382324388. / 42900044865799, g}},
      {-975461918565. / 9796059967033, 0, 0, 78070527104295. / 32432590147079, -548382580838. / 3424219808633,
       -33438840321285. / 15594753105479, 3629800801594. / 4656183773603, 4035322873751. / 18575991585200});
}

const std::map<std::string, std::string>& tempus_names() {
  static const std::map<std::string, std::string> names{{"IMEX RK 1st order", "IMEX Euler"},
                                                        {"IMEX RK SSP2", "SSP2_222"},
                                                        {"IMEX RK SSP3", "SSP3_332"},
                                                        {"IMEX RK ARS 233", "ARS233"}};
  return names;
}

}  // namespace

const std::vector<Tableau>& builtin_tableaus() {
  static const std::vector<Tableau> all = [] {
    std::vector<Tableau> methods{ark2(), ark3(), ark4(), ark5(), lsrk54()};
    for (const auto& family : {ars(), ssp()}) methods.insert(methods.end(), family.begin(), family.end());
    return methods;
  }();
  return all;
}

Names method_names() {
  Names names;
  for (const Tableau& tableau : builtin_tableaus()) names.push_back(tableau.name);
  for (const auto& alias : tempus_names()) names.push_back(alias.first);
  return names;
}

const Tableau& find_tableau(const std::string& name) {
  const auto alias = tempus_names().find(name);
  const std::string& own = alias == tempus_names().end() ? name : alias->second;
  const auto& all = builtin_tableaus();
  return all.at(std::find_if(all.begin(), all.end(), [&](const Tableau& t) { return t.name == own; }) - all.begin());
}

}  // namespace larmor
