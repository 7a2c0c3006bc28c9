// The residual and the assembled Jacobian on N^3 bricks of order 2, by Larmor and by the conventional method.
// The two share the mesh, the numbering and the reference element, and each checks the other.

#include "assembly/backend/kernel_store.hpp"
#include "assembly/operators/assembled_form.hpp"
#include "conventional_formulas.hpp"
#include "mesh/cell_map.hpp"
#include "module/equations.hpp"
#include "program.hpp"
#include "suite/bench.hpp"
#include "suite/bench_decks.hpp"

namespace larmor::benchmarks {
namespace {

const Names mixed_poisson{"Mesh/Periodic=",
                          "Physics/v/Type=Mixed Poisson",
                          "Physics/v/Source=1",
                          "Boundary Conditions/all/Sides={xmin, xmax, ymin, ymax, zmin, zmax}",
                          "Boundary Conditions/all/v=prescribed",
                          "Boundary Conditions/all/v.phi=0"};

/// Found once for the whole mesh, as Panzer does.
struct Tabulated {
  Basis plain, weighted;

  Tabulated(const Field& field, Derivative derivative) {
    const Domain& domain = *field.space->domain();
    const Element& element = field.element();
    const Quadrature& quadrature = domain.quadrature;
    const int width = element.width(derivative);
    const Table reference = element.dense(derivative, quadrature);
    const Mapping mapping = element.mapping(derivative);
    for (Basis* basis : {&plain, &weighted})
      *basis = Basis("basis", domain.mesh.cells(), element.size(), quadrature.size(), width);
    const auto values = Kokkos::create_mirror_view(plain);
    const auto weighted_values = Kokkos::create_mirror_view(weighted);
    for (int q = 0; q < quadrature.size(); ++q) {
      const NodeWeights weights = domain.mesh.weights_at(quadrature.points[q]);
      for (int cell = 0; cell < domain.mesh.cells(); ++cell) {
        const MappedPoint map = map_point(domain.mesh, cell, weights);
        for (int b = 0; b < element.size(); ++b) {
          Position v{};
          for (int c = 0; c < width; ++c)
            v[c] = field.space->dof(cell, b).sign() * reference(c * quadrature.size() + q, b);
          const Vec<double> mapped = mapping == Mapping::identity    ? as_vec(v)
                                     : mapping == Mapping::covariant ? map.covector(v)
                                     : mapping == Mapping::density   ? as_vec(v) / map.determinant()
                                                                     : map.vector(v) / map.determinant();
          for (int c = 0; c < width; ++c) {
            values(cell, b, q, c) = Position{mapped.x, mapped.y, mapped.z}[c];
            weighted_values(cell, b, q, c) =
                values(cell, b, q, c) * quadrature.weights[q] * std::abs(map.determinant());
          }
        }
      }
    }
    Kokkos::deep_copy(plain, values);
    Kokkos::deep_copy(weighted, weighted_values);
  }
};

Unknowns number_unknowns(const Layout& layout, bool only_free) {
  int per_cell = 0;
  for (const FieldPtr& field : layout.fields()) per_cell += field->per_cell();
  Unknowns unknowns("unknowns", layout.domain()->mesh.cells(), per_cell);
  const auto host = Kokkos::create_mirror_view(unknowns);
  for (int cell = 0; cell < host.extent_int(0); ++cell) {
    int next = 0;
    for (const FieldPtr& field : layout.fields()) {
      for (int b = 0; b < field->per_cell(); ++b) {
        const Dof dof = field->space->dof(cell, b);
        host(cell, next++) = only_free && dof.is_dirichlet() ? -1 : layout.indices(*field)(dof.index());
      }
    }
  }
  Kokkos::deep_copy(unknowns, host);
  return unknowns;
}

/// One problem, with Larmor's time and answers for it. The conventional method then fills the same matrix.
class Comparison {
 public:
  Comparison(std::string name, const Names& deck, int cells, Results& results)
      : name_(std::move(name)),
        results_(results),
        equations_(Equations::in_full(bench_problem(deck, {std::to_string(cells), "2"}), comm_)),
        layout_(equations_.layout),
        unknowns_(number_unknowns(*layout_, false)),
        free_(number_unknowns(*layout_, true)),
        u_(layout_->make_array()),
        residual_(zeros_like(*u_)),
        right_residual_(zeros_like(*u_)),
        right_product_(zeros_like(*u_)) {
    const Model& model = equations_.model;
    const Form form(name_, model, model.terms.empty() ? model.constraints : model.terms, layout_, layout_);
    const Linearisation linearisation(form);
    const AssembledForm assembled(model.kernel, linearisation.matrices(), layout_, layout_);
    const Instant instant{0, 1, 1, 1};
    fill_random(*u_, 1);
    copy_entries(layout_->dirichlet_unknowns(), *residual_, *u_);
    record("Larmor", 0, [&] {
      fill(*right_residual_, 0);
      form.add(instant, *u_, *right_residual_);
      linearisation.update(instant, *u_);
      assembled.update();
    });
    matrix_ = assembled.matrix();
    multiply(*matrix_, *u_, *right_product_);
  }

  const Field& field(int number) const { return *layout_->fields().at(number); }
  GatherAndSeed gather(int first) const { return {unknowns_, read(*u_), first}; }
  ScatterRow scatter(int first, int integrals) const {
    return {free_, write(*residual_), entries(*matrix_), first, integrals};
  }

  /// `describe(graph)` defines the fields, and returns those that are required.
  template <int Derivatives, class Describe>
  void try_all(const Describe& describe) {
    for (const int workset : on_gpu ? std::vector{2048, 8192, 32768} : std::vector{1, 4, 16, 64, 256}) {
      time<Sacado::Fad::SFad<double, Derivatives>>("SFad", workset, describe);
      time<Sacado::Fad::DFad<double>>("DFad", workset, describe);
    }
  }

 private:
  template <class Fad, class Describe>
  void time(const std::string& method, int workset, const Describe& describe) {
    Graph<Fad> graph(workset);
    graph.finish(describe(graph), unknowns_.extent_int(1));
    record(method, workset, [&] {
      fill(*residual_, 0);
      fill(*matrix_, 0);
      graph.evaluate(unknowns_.extent_int(0));
    });
    compare("residual", *right_residual_);
    multiply(*matrix_, *u_, *residual_);
    compare("Jacobian", *right_product_);
  }

  void compare(const std::string& what, const Array& right) const {
    combine({{1.0, residual_.get()}, {-1.0, &right}}, *residual_);
    require_close(text("the ", what, " of ", name_), norm(*residual_) / norm(right));
  }

  template <class Task>
  void record(const std::string& method, int workset, const Task& task) {
    results_.push_back({{"problem", name_},
                        {"method", method},
                        {"workset", workset},
                        {"cells", unknowns_.extent(0)},
                        {"seconds", median_seconds(comm_, task)}});
  }

  Communicator comm_{MPI_COMM_SELF};
  std::string name_;
  Results& results_;
  Equations equations_;
  LayoutPtr layout_;
  Unknowns unknowns_, free_;
  ArrayPtr u_, residual_, right_residual_, right_product_;
  MatrixPtr matrix_;
};

constexpr int points = 27;
constexpr int nodes = 27;
constexpr int face_functions = 36;

void diffusion(int cells, Results& results) {
  Comparison problem("diffusion", bench_decks::diffusion, cells, results);
  const Tabulated value(problem.field(0), Derivative::value);
  const Tabulated gradient(problem.field(0), Derivative::gradient);
  problem.try_all<nodes>([&](auto& graph) {
    const auto coefficients = graph.define(nodes, 1, problem.gather(0));
    const auto u = graph.define(points, 1, Interpolate{value.plain}, {coefficients});
    const auto slope = graph.define(points, 3, Interpolate{gradient.plain}, {coefficients});
    const auto flux = graph.define(points, 3, DiffusiveFlux{}, {u, slope});
    const auto source = graph.define(points, 1, Reaction{}, {u});
    return std::vector{graph.define(nodes, 1, problem.scatter(0, 2),
                                    {graph.define(nodes, 1, Integrate{gradient.weighted}, {flux}),
                                     graph.define(nodes, 1, Integrate{value.weighted}, {source})})};
  });
}

void poisson(int cells, Results& results) {
  Comparison problem("mixed Poisson", mixed_poisson, cells, results);
  const Tabulated gradient(problem.field(0), Derivative::gradient);
  const Tabulated value(problem.field(1), Derivative::value);
  const Tabulated divergence(problem.field(1), Derivative::divergence);
  problem.try_all<nodes + face_functions>([&](auto& graph) {
    const auto phi = graph.define(nodes, 1, problem.gather(0));
    const auto q = graph.define(face_functions, 1, problem.gather(nodes));
    const auto misfit = graph.define(points, 3, FluxMisfit{},
                                     {graph.define(points, 3, Interpolate{value.plain}, {q}),
                                      graph.define(points, 3, Interpolate{gradient.plain}, {phi})});
    const auto excess =
        graph.define(points, 1, DivergenceMisfit{}, {graph.define(points, 1, Interpolate{divergence.plain}, {q})});
    return std::vector{
        graph.define(nodes, 1, problem.scatter(0, 1), {graph.define(nodes, 1, Integrate{gradient.weighted}, {misfit})}),
        graph.define(face_functions, 1, problem.scatter(nodes, 2),
                     {graph.define(face_functions, 1, Integrate{value.weighted}, {misfit}),
                      graph.define(face_functions, 1, Integrate{divergence.weighted}, {excess})})};
  });
}

}  // namespace
}  // namespace larmor::benchmarks

int main(int argc, char** argv) {
  using namespace larmor::benchmarks;
  return run_program(argc, argv, larmor::on_gpu ? 32 : 16, [](int cells, Results& results) {
    // The first repetition waits for them, and the median leaves it out.
    if (const auto kernels = larmor::KernelStore::current()) kernels->choice = larmor::KernelChoice::generated;
    diffusion(cells, results);
    poisson(cells, results);
  });
}
