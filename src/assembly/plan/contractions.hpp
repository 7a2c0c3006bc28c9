#pragma once

#include "assembly/plan/plan.hpp"

namespace larmor {

/// Plans contractions of which none reads what another writes. Those of one matrix share a step where they can.
void plan_together(PlanBuilder& builder, const std::vector<Contraction>& contractions);

/// Products of tensor-product matrices and rows, planned together by sum factorisation.
class TensorProducts {
 public:
  /// to += (the product of the factors) from
  void add(const std::array<Table, 3>& factors, int components, ComponentRows from, ComponentRows to);
  /// Says that these rows hold nothing yet. The products into them must have been added.
  void start_from_zero(PlanBuilder& builder, int first, int count);
  void plan(PlanBuilder& builder) const;

 private:
  struct Product {
    std::array<Table, 3> factors;
    int components;
    ComponentRows from, to;
    bool adds;
  };

  std::vector<Product> products_;
};

}  // namespace larmor
