// MFEM's time to apply the Jacobian of `larmor bench --only diffusion` by partial assembly.
// Arguments: cells along an edge, order, and how far the mesh is bent, as in measure.py.

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <mfem.hpp>

namespace {

template <class Task>
double median_seconds(const Task& task) {
  std::vector<double> times(7);
  for (double& time : times) {
    mfem::tic();
    task();
    time = mfem::toc();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const int cells = std::atoi(argv[1]);
  const int order = std::atoi(argv[2]);
  const double bend = std::atof(argv[3]);
  const auto state = [bend](const mfem::Vector& x) {
    return 0.5 + x[0] - x[1] + 2 * (bend != 0 ? 1 : x[0]) * x[1] * x[2];
  };
  mfem::Mesh mesh = mfem::Mesh::MakeCartesian3D(cells, cells, cells, mfem::Element::HEXAHEDRON);
  for (int vertex = 0; vertex < mesh.GetNV(); ++vertex) {
    double* x = mesh.GetVertex(vertex);
    x[0] += bend * std::sin(2 * M_PI * x[0]) * std::sin(2 * M_PI * x[1]) * std::sin(2 * M_PI * x[2]);
  }
  const mfem::H1_FECollection elements(order, 3);
  mfem::FiniteElementSpace space(&mesh, &elements);
  mfem::FunctionCoefficient exact(state);
  mfem::GridFunction u(&space);
  u.ProjectCoefficient(exact);

  // J v = -((1 + u^2) grad v + 2 u v grad u, grad w) - (3 u^2 v, w)
  mfem::FunctionCoefficient diffusivity([&](const mfem::Vector& x) { return -1 - std::pow(state(x), 2); });
  mfem::FunctionCoefficient reaction([&](const mfem::Vector& x) { return -3 * std::pow(state(x), 2); });
  mfem::GradientGridFunctionCoefficient gradient(&u);
  mfem::ScalarVectorProductCoefficient velocity(exact, gradient);
  const mfem::IntegrationRule& rule = mfem::IntRules.Get(mfem::Geometry::CUBE, 2 * order + 1);
  const auto add = [&](mfem::BilinearForm& form, mfem::BilinearFormIntegrator* integrator) {
    integrator->SetIntRule(&rule);
    form.AddDomainIntegrator(integrator);
  };
  mfem::BilinearForm whole(&space);
  mfem::BilinearForm diffusion(&space);
  for (mfem::BilinearForm* form : {&whole, &diffusion}) {
    form->SetAssemblyLevel(mfem::AssemblyLevel::PARTIAL);
    add(*form, new mfem::DiffusionIntegrator(diffusivity));
  }
  add(whole, new mfem::ConservativeConvectionIntegrator(velocity, 2));
  add(whole, new mfem::MassIntegrator(reaction));
  mfem::tic();
  whole.Assemble();
  const double setup = mfem::toc();
  diffusion.Assemble();

  mfem::Vector product(u.Size());
  const double alone = median_seconds([&] { diffusion.Mult(u, product); });
  const double seconds = median_seconds([&] { whole.Mult(u, product); });
  std::cout << std::setprecision(16) << R"({"version": ")" << MFEM_VERSION_STRING << R"(", "seconds": )" << seconds
            << R"(, "diffusion_seconds": )" << alone << R"(, "setup_seconds": )" << setup << R"(, "u_J_u": )"
            << mfem::InnerProduct(u, product) << "}\n";
}
