#include "assembly/host/point_machine.hpp"

#include "larmor/detail/core/transpose.hpp"

namespace larmor {
namespace {

class PointMachine {
 public:
  explicit PointMachine(PointCode code) : code_(std::move(code)) {}

  void operator()(const Batch& batch) const {
    if (!code_.once.empty()) run<1>(code_.once, batch, 0);
    int first = 0;
    if (code_.points % PointCode::widest == 0) first = run_while<PointCode::widest>(batch, first);
    first = run_while<8>(batch, first);
    first = run_while<4>(batch, first);
    first = run_while<3>(batch, first);
    first = run_while<2>(batch, first);
    run_while<1>(batch, first);
  }

 private:
  using Op = PointCode::Op;

  template <int Width>
  int run_while(const Batch& batch, int first) const {
    for (; first + Width <= code_.points; first += Width) {
      for (const int line : code_.stored_lines) {
        for (int k = 0; k < Width; ++k) prefetch(batch.stored + (batch.stored_rows + line + first + k));
      }
      run<Width>(code_.at_points, batch, first);
    }
    return first;
  }

  static double number_of(const Instant& instant, int which) {
    return which == PointCode::time               ? instant.time
           : which == PointCode::varied_parameter ? instant.parameter
                                                  : instant.factor(Weighing(which - PointCode::first_weight));
  }

  /// Out of line, so that the accumulator need not be in memory.
  __attribute__((noinline)) static void apply(Arithmetic function, Pack* x, const Pack* a, int width) {
    for (int i = 0; i < width * lanes; ++i) numbers(x)[i] = function(numbers(x)[i], numbers(a)[i], 0);
  }

  template <int Width>
  __attribute__((noinline, flatten)) void run(const std::vector<PointCode::Instruction>& code, const Batch& batch,
                                              int first) const {
    const Pack* const memories[] = {batch.scratch + first, batch.stored + first, code_.table.data() + first,
                                    batch.scratch, code_.constants.data()};
    const auto address = [&](const PointCode::Place& place) { return memories[int(place.memory)] + place.row; };
    const auto each = [](const auto& body) { detail::for_lanes(body, std::make_index_sequence<Width>()); };
    // Calls `body(point, value)`.
    const auto over = [&](const PointCode::Place& place, const auto& body) {
      const Pack* from = address(place);
      place.is_uniform ? each([&, value = *from](int k) { body(k, value); }) : each([&](int k) { body(k, from[k]); });
    };
    const Pack zero{}, one = zero + 1.0;
    Pack x[Width];  // It stays in registers as long as nothing takes the address of a lane.
    each([&](int k) { x[k] = zero; });
    for (const PointCode::Instruction& next : code) {
      const auto with_a = [&](const auto& result) {
        over(next.a, [&](int k, const Pack& a) { x[k] = result(x[k], a); });
      };
      const auto with_product = [&](const auto& result) {
        over(next.a, [&, b = address(next.b)](int k, const Pack& a) { x[k] = result(x[k], a * b[k]); });
      };
      // clang-format off
      switch (next.op) {
        case Op::load: with_a([](Pack, Pack a) { return a; }); break;
        case Op::store: each([&, to = const_cast<Pack*>(address(next.a))](int k) { to[k] = x[k]; }); break;
        case Op::instant: each([&](int k) { x[k] = zero + number_of(batch.arguments->instant, next.a.row); }); break;
        case Op::negate: each([&](int k) { x[k] = -x[k]; }); break;
        case Op::add: with_a(std::plus()); break;
        case Op::subtract: with_a(std::minus()); break;
        case Op::multiply: with_a(std::multiplies()); break;
        case Op::product: with_product([](Pack, Pack product) { return product; }); break;
        case Op::add_product: with_product(std::plus()); break;
        case Op::subtract_product: with_product(std::minus()); break;
        case Op::divide: with_a(std::divides()); break;
        case Op::less: with_a([&](Pack own, Pack a) { return own < a ? one : zero; }); break;
        case Op::less_or_equal: with_a([&](Pack own, Pack a) { return own <= a ? one : zero; }); break;
        case Op::equal: with_a([&](Pack own, Pack a) { return own == a ? one : zero; }); break;
        case Op::reciprocal: each([&](int k) { x[k] = 1.0 / x[k]; }); break;
        case Op::absolute: each([&](int k) { x[k] = x[k] < 0.0 ? -x[k] : x[k] + 0.0; }); break;
        case Op::root: each([&](int k) { x[k] = square_root(Pack(x[k])); }); break;
        // clang-format on
        case Op::choose:
          over(next.a, [&, b = address(next.b), stride = next.b.is_uniform ? 0 : 1](int k, const Pack& a) {
            x[k] = x[k] != 0.0 ? a : b[Offset{k} * stride];
          });
          break;
        case Op::function: {
          Pack results[Width], others[Width];
          over(next.a, [&](int k, const Pack& a) { results[k] = x[k], others[k] = a; });
          apply(next.function, results, others, Width);
          each([&](int k) { x[k] = results[k]; });
        }
      }
    }
  }

  PointCode code_;
};

}  // namespace

OwnedStep step_of(PointCode code) { return OwnedStep::of(PointMachine(std::move(code))); }

}  // namespace larmor
