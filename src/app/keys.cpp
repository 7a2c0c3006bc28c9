#include "app/keys.hpp"

#include <algorithm>

namespace larmor {

namespace {

struct Key {
  std::string name;      ///< One that ends in "_x..z" stands for three.
  std::string fallback;  ///< In backquotes, the value that the key has if it is not given.
  std::string meaning;
};

struct KeyList {
  std::string title, remark;
  std::vector<Key> keys;
};

const std::vector<KeyList> key_lists{
    {"Deck",
     "",
     {{"Include", "", "Decks that this one starts from, {base.xml, ...}. Its own entries change theirs."},
      {"Definitions", "", "Name = number or expression. A later one may use an earlier one."},
      {"Mesh", "required", "See below."},
      {"Physics", "required", "`Order`, and a list for each block."},
      {"Terms", "[by what each term is](steps.md#explicit-or-implicit)",
       "Term name or `*` pattern = `explicit`, `implicit`, `off` or `auto`. A later entry overrides an "
       "earlier one."},
      {"Initial Conditions", "0", "Field = expression. A fluid's `n` and `p` are required."},
      {"Boundary Conditions", "", "A list for each condition: `Sides`, block = kind, and field = expression."},
      {"Time", "none", "See below. Without it the problem is steady."},
      {"Solver", "", "See below."},
      {"Output", "", "See below."}}},
    {"Mesh",
     "Give either `Cells` or `File`. [Meshes](meshes.md) has the details.",
     {{"Cells", "", "{nx[, ny[, nz]]} for a box. Its length is the dimension."},
      {"Lower", "`{0, 0, 0}`", "A corner of the box."},
      {"Upper", "`{1, 1, 1}`", "The opposite corner."},
      {"Cell Type", "`tensor`", "Or `simplex`, which cuts each cell of the box into 2 triangles or 6 tetrahedra."},
      {"File", "", "A Gmsh or Exodus II mesh, with its own sides and regions."},
      {"Periodic", "`{}`", "Axes, such as {x, y}; with a file also pairs of sides, such as {left:right}."},
      {"Map_x..z", "x, y, z", "Expressions of the coordinates that move the nodes."}}},
    {"Physics",
     "Every other entry is a block. Its name is yours, and prefixes the block's fields and terms.",
     {{"Order", "`2`", "The degree of the polynomials, 1 to 4."}}},
    {"Fluid",
     "Fields `n`, `u_x..z`, `p`; expressions can also read `T`. Terms `flux`, `electric`, `magnetic`,"
     " `viscous`, and each source.",
     {{"Type", "required", "`Fluid`"},
      {"Mass", "required", "Of one particle."},
      {"Charge", "`0`", "Of one particle."},
      {"Gamma", "`5/3`", "The ratio of specific heats."},
      {"Face Flux", "`Rusanov`", "Or `HLLC`, which smears contacts and shear layers less."},
      {"Shock Capturing", "`true`",
       "Uses finite volumes at fronts, and keeps n and p positive. Charged fluids have it if any of them does."},
      {"Density Floor", "none", "The least n after a step. `history.csv` has what floors have added."},
      {"Pressure Floor", "none", "The least p after a step."},
      {"Viscosity", "none", "Dynamic. It may depend on place, time and the fluids' fields."},
      {"Heat Conductivity", "none", "The heat flux is minus this times grad T. It may depend on the same."},
      {"Sources", "", "A list for each source, whose name is the term's."}}},
    {"Source",
     "Each is an expression of place, time and state.",
     {{"Mass", "none", "Added to the mass density, for each time."},
      {"Momentum_x..z", "none", "Added to the momentum density. It does no work unless `Energy` says so."},
      {"Energy", "none", "Added to the total energy density: heating, or radiation if negative."},
      {"Acceleration_x..z", "none", "A force for each mass, with its work: gravity."}}},
    {"Maxwell",
     "Fields `E_x..z`, `B_x..z`; expressions can also read `J_x..z` and `charge_density`. Terms "
     "`curl`, `conduction`, `drive`.",
     {{"Type", "required", "`Maxwell`"},
      {"Permittivity", "`1`", "It may depend on the place."},
      {"Permeability", "`1`", "It may depend on the place."},
      {"Conductivity", "none", "Gives a current along E. It may depend on place, time and state."},
      {"Current_x..z", "none", "A driven current density, which may depend on the same."},
      {"External B_x..z", "none", "A static field that acts on the fluids besides `B`, and has no current or energy."},
      {"Background Charge", "`0`", "A fixed charge density. It may depend on the place."},
      {"Coupling", "`auto`",
       "Or `full`, `reduced` or `upwind`. `auto` may take the last two on cells wider than the skin depth."}}},
    {"Collisions",
     "Term `exchange`.",
     {{"Type", "required", "`Collisions`"},
      {"Species", "required", "Two fluids, {a, b}."},
      {"Frequency", "required", "Of a on b. It may depend on place, time and state."}}},
    {"Reaction",
     "Term `reaction`. Masses and charges must balance.",
     {{"Type", "required", "`Reaction`"},
      {"Reactants", "required", "One to three fluids; one may be repeated."},
      {"Products", "required", "One to six fluids."},
      {"Rate", "",
       "The rate coefficient, as an expression. Times each reactant's n it gives reactions for each "
       "volume and time."},
      {"Rate Table", "",
       "Instead, a [text file](deck.md#rate-tables) with an argument and the rate coefficient in each row."},
      {"Table Columns", "the first two", "Those of the argument and the rate, counted from 1."},
      {"Table Argument", "required with a table", "An expression, such as `electron.T/eV`."},
      {"Interpolation", "`linear`", "Or `logarithmic`, in both columns. Beyond its ends a table is constant."},
      {"Energy Cost", "`0`", "The energy that one reaction takes up; negative if it gives some off."},
      {"Paid By", "the first reactant", "The fluid whose energy that is."}}},
    {"Solid",
     "Term `penalty`.",
     {{"Type", "required", "`Solid`"},
      {"Level Set", "required", "An expression of place and time that is negative in the body."},
      {"Rate", "required",
       "At which fluid in the body takes on the body's velocity. Make it far faster than the flow."},
      {"Species", "every fluid", "The fluids that the body stops."},
      {"Velocity_x..z", "0", "The body's."},
      {"Temperature", "none", "The body's; without it the body takes up no heat."}}},
    {"Scalar",
     "Field `u`, which obeys du/dt + div Flux = Source. Every other entry is a list that is a term of that name.",
     {{"Type", "required", "`Scalar`"},
      {"Space", "`HGrad`", "Or `L2`, for a conservation law without diffusion."},
      {"Wave Speed", "none", "In L2, for the terms with a flux that give none of their own."},
      {"Shock Capturing", "if any flux in L2 is nonlinear", "In L2: uses finite volumes at fronts."},
      {"Size", "none", "A magnitude under which errors in u count as absolute, not relative."},
      {"Follow Decay", "`false`",
       "Steps [follow the decay](steps.md#sources-and-growth) of u even if it is not foreseen to grow back. A run sets "
       "this if it needs it."}}},
    {"Scalar Term",
     "Each is an expression of place, time, fields and their derivatives.",
     {{"Flux_x..z", "0", "The flux."},
      {"Source", "0", "The source."},
      {"Wave Speed", "the block's", "In L2: the speed of the fastest wave of this flux."}}},
    {"Mixed Poisson",
     "Fields `phi` and `q_x..z`, which obey q + grad phi = 0 and div q = Source at all times.",
     {{"Type", "required", "`Mixed Poisson`"}, {"Source", "`0`", "It may depend on place, time and state."}}},
    {"Time",
     "Give one of `Time Step`, `CFL` and `Tolerance`.",
     {{"Final Time", "required", "A run starts at 0."},
      {"Wall Time", "none",
       "Seconds, or Slurm's m:s, h:m:s, d-h, d-h:m, d-h:m:s or `UNLIMITED`. Before they are up, the run writes a "
       "checkpoint and "
       "ends well."},
      {"Method", "`ARK3`", "A built-in method."},
      {"Tableau", "", "Instead, a method of your own."},
      {"Time Step", "", "The longest step. It is shortened where stability or a fast growth needs that."},
      {"CFL", "", "The step as a share of the longest at which the explicit terms are stable."},
      {"Tolerance", "",
       "The error of a step, relative to each field's size and variation. The method needs embedded weights."},
      {"Longest Step", "none, unless the equations read `t`",
       "With `CFL` or `Tolerance`. [Its default](steps.md#what-limits-a-step) meets pulses and drives."},
      {"Breakpoints", "none", "Times that steps must hit, {a, b}. A comparison of `t` with a constant is one already."},
      {"Stop When", "never",
       "An expression of the columns of `history.csv`. The run ends well after the first step at which "
       "it is not 0."}}},
    {"Tableau",
     "It is checked against the order conditions.",
     {{"Order", "required", "1 to 6."},
      {"Explicit A", "required", "The whole matrix, row by row."},
      {"Explicit b", "required", "The weights."},
      {"Implicit A", "none", "Lower triangular."},
      {"Implicit b", "none", "The weights."},
      {"Embedded b", "none", "Weights of both parts for a result one order lower."}}},
    {"Solver",
     "",
     {{"Nonlinear Tolerance", "1e-6, or `Time/Tolerance` if less",
       "Relative to each field's change in a stage, and to its size. A floor at round-off is added."},
      {"Linear Tolerance", "chosen for each Newton step", "Relative."},
      {"Jacobian", "`matrix-free`", "Or `assembled`."},
      {"Preconditioner", "`auto`",
       "Or `condensed multigrid`, `condensed GMRES`, `condensed LU`, `LU` or `Schwarz`; see [Solvers](solvers.md)."},
      {"Belos", "",
       "The parameters of Belos's `BlockGmresSolMgr`. Its `Convergence Tolerance` is the `Linear Tolerance`."},
      {"MueLu", "", "The parameters of MueLu, whose coordinates are the vertices, stretched under anisotropy."}}},
    {"Output",
     "",
     {{"Directory", "results/ and the deck's name", "`--output` overrides it."},
      {"Interval", "the final time", "Between outputs. The start and the end are always written."},
      {"Checkpoint Interval", "none", "A checkpoint follows the first step past each multiple, the start and the end."},
      {"Fields", "`true`", "Whether each output adds to `fields.pvd`."},
      {"Samples", "", "A list for each line or plane of points, whose name is that of its CSV file."},
      {"Quantities", "", "Name = expression: more for the samples and the fields, such as `em.J_z`."},
      {"Integrals", "", "Name = expression: its integral is a column of `history.csv`."},
      {"Sensitivities", "", "Definitions, {a, b}. Each integral I gets the columns `d(I)/d(a)` and so on."},
      {"Maxima", "", "Likewise its largest value at a quadrature point."},
      {"Minima", "", "Likewise its smallest."},
      {"Boundary Fluxes", "", "A list for each further column."}}},
    {"Sample",
     "",
     {{"From", "required", "The first point."},
      {"To", "required for two points or more", "The last point."},
      {"Count", "required", "Points in the line. A sample has at most 1,000,000 in all."},
      {"Across", "none", "For a plane: the vector from the first line to the last."},
      {"Rows", "required with `Across`", "The number of lines."}}},
    {"Boundary Flux",
     "The integral of the outward part of a vector.",
     {{"Sides", "required", "Where."}, {"Flux_x..z", "0", "Expressions of place, time and the state just inside."}}}};

const std::vector<Key>& keys_in(const std::string& title) {
  const auto found =
      std::find_if(key_lists.begin(), key_lists.end(), [&](const KeyList& list) { return list.title == title; });
  return key_lists.at(found - key_lists.begin()).keys;
}

}  // namespace

Section with_defaults(const Section& section, const std::string& title) {
  std::map<std::string, std::string> defaults;
  for (const Key& key : keys_in(title)) {
    if (key.fallback[0] == '`') defaults[key.name] = key.fallback.substr(1, key.fallback.size() - 2);
  }
  return section.with_defaults(defaults);
}

Section checked(const Section& section, const std::string& title) {
  const Names valid = keys_of(title);
  for (const std::string& key : section.keys()) {
    if (place_among(valid, key)) continue;
    Names homes;
    for (const KeyList& list : key_lists) {
      if (contains(keys_of(list.title), key)) homes.push_back(list.title);
    }
    if (!homes.empty())
      section.refuse(key,
                     text("unknown key here; it belongs in ", joined(homes, " or "), ". ", suggestion(key, valid)));
  }
  section.allow(valid);
  return with_defaults(section, title);
}

Names keys_of(const std::string& title) {
  Names names;
  for (const Key& key : keys_in(title)) {
    const std::size_t end = key.name.find("_x..z");
    if (end == std::string::npos) names.push_back(key.name);
    for (int axis = 0; axis < 3 && end != std::string::npos; ++axis)
      names.push_back(component_name(key.name.substr(0, end), axis));
  }
  return names;
}

void print_keys(std::ostream& out) {
  out << "# Keys of a deck\n\nThis page is what `larmor check --keys` prints. [Decks](deck.md) has the syntax, "
         "boundaries and methods.\n";
  for (const auto& [title, remark, keys] : key_lists) {
    out << "\n## " << title << "\n\n"
        << remark << (remark.empty() ? "" : "\n\n") << "| key | default | meaning |\n|---|---|---|\n";
    for (const Key& key : keys) out << "| `" << key.name << "` | " << key.fallback << " | " << key.meaning << " |\n";
  }
}

}  // namespace larmor
