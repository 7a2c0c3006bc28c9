#include "larmor/detail/core/expression.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string_view>
#include <utility>

#include "larmor/detail/core/error.hpp"

namespace larmor {
namespace {

using Symbols = std::vector<std::pair<std::string_view, Op>>;

const std::map<std::string, Op>& functions() {
  static const std::map<std::string, Op> all{
      {"sin", Op::sin},   {"cos", Op::cos},     {"tan", Op::tan},   {"asin", Op::asin}, {"acos", Op::acos},
      {"atan", Op::atan}, {"atan2", Op::atan2}, {"sinh", Op::sinh}, {"cosh", Op::cosh}, {"tanh", Op::tanh},
      {"exp", Op::exp},   {"log", Op::log},     {"sqrt", Op::sqrt}, {"abs", Op::abs},   {"min", Op::min},
      {"max", Op::max},   {"pow", Op::power},   {"erf", Op::erf}};
  return all;
}

/// The operators that group from the left, loosest first.
const std::vector<Symbols>& precedence() {
  static const std::vector<Symbols> levels{
      {{"||", Op::either}},
      {{"&&", Op::both}},
      {{"==", Op::equal}, {"!=", Op::unequal}},
      {{"<=", Op::less_or_equal}, {">=", Op::greater_or_equal}, {"<", Op::less}, {">", Op::greater}},
      {{"+", Op::add}, {"-", Op::subtract}},
      {{"*", Op::multiply}, {"/", Op::divide}}};
  return levels;
}

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
bool starts_name(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool continues_name(char c) { return starts_name(c) || is_digit(c); }
bool is_comparison(Op op) { return op >= Op::less && op <= Op::greater_or_equal; }

/// Recursive descent, which emits each operation after its operands.
class Parser {
 public:
  Parser(const std::string& source, const Constants& constants) : source_(source), constants_(constants) {}

  Expression parse() {
    conditional();
    if (next() != '\0') fail("an operator");
    return std::move(result_);
  }

 private:
  char next() {
    while (std::isspace(static_cast<unsigned char>(source_[at_])) != 0) ++at_;
    return source_[at_];
  }

  bool take(std::string_view symbol) {
    next();
    if (source_.compare(at_, symbol.size(), symbol) != 0) return false;
    at_ += symbol.size();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) fail(text("'", symbol, "'"));
  }

  [[noreturn]] void fail(const std::string& expected) const {
    constexpr std::size_t shown = 20;
    throw InputError(at_ == source_.size() ? text("expected ", expected, " at the end of the expression")
                                           : text("expected ", expected, " at character ", at_ + 1, ", before '",
                                                  source_.substr(at_, shown), "'"));
  }

  void push(const Instruction& instruction) {
    if (++stack_depth_ > max_stack_depth) {
      throw InputError(text("the expression holds more than ", max_stack_depth,
                            " unfinished operations at once; move a part of it to Definitions"));
    }
    result_.code.push_back(instruction);
  }

  void emit(Op op) {
    auto& code = result_.code;
    const int count = operand_count(op);
    const auto first = code.end() - count;
    stack_depth_ -= count;
    if (std::any_of(first, code.end(), [](const Instruction& i) { return i.op != Op::constant; })) {
      const double exponent = op == Op::power && code.back().op == Op::constant ? code.back().constant : 0;
      if (exponent != 2 && exponent != 3) return push({op, 0, 0});
      code.pop_back();
      return push({exponent == 2 ? Op::square : Op::cube, 0, 0});
    }
    double operands[3] = {};
    std::transform(first, code.end(), operands, [](const Instruction& i) { return i.constant; });
    code.erase(first, code.end());
    push({Op::constant, 0, operate(op, operands[0], operands[1], operands[2])});
  }

  void nested(void (Parser::*part)()) {
    if (++nesting_ > Expression::max_nesting) {
      throw InputError(text("the expression is nested more than ", Expression::max_nesting, " deep"));
    }
    (this->*part)();
    --nesting_;
  }

  void conditional() {
    binary(0);
    if (!take("?")) return;
    nested(&Parser::conditional);
    expect(":");
    nested(&Parser::conditional);
    emit(Op::choose);
  }

  void binary(std::size_t level) {
    if (level == precedence().size()) return signed_power();
    const Symbols& symbols = precedence()[level];
    binary(level + 1);
    for (bool first = true;; first = false) {
      const auto found = std::find_if(symbols.begin(), symbols.end(), [&](const auto& s) { return take(s.first); });
      if (found == symbols.end()) return;
      if (!first && is_comparison(found->second)) throw InputError("write a < b < c as a < b && b < c");
      binary(level + 1);
      emit(found->second);
    }
  }

  void signed_power() {
    if (take("-")) {
      nested(&Parser::signed_power);
      return emit(Op::negate);
    }
    if (take("+")) return nested(&Parser::signed_power);
    primary();
    if (take("^") || take("**")) {
      nested(&Parser::signed_power);
      emit(Op::power);
    }
  }

  void primary() {
    if (is_digit(next()) || next() == '.') return number();
    if (starts_name(next())) return name();
    if (!take("(")) fail("a number, a name or '('");
    nested(&Parser::conditional);
    expect(")");
  }

  void number() {
    double value = 0;
    const auto [end, error] = std::from_chars(&source_[at_], source_.data() + source_.size(), value);
    if (error != std::errc()) fail("a number within the range of a double");
    at_ = end - source_.data();
    push({Op::constant, 0, value});
  }

  void name() {
    const std::string word = take_word();
    if (take("(")) return contains({"dx", "dy", "dz"}, word) ? derivative(word) : call(word);
    if (word == "pi") return push({Op::constant, 0, M_PI});
    if (const auto known = constants_.find(word); known != constants_.end()) {
      return push({Op::constant, 0, known->second});
    }
    variable(word);
  }

  std::string take_word() {
    const std::size_t start = at_;
    while (continues_name(source_[at_]) || source_[at_] == '.') ++at_;
    return source_.substr(start, at_ - start);
  }

  void derivative(const std::string& word) {
    const std::string field = starts_name(next()) ? take_word() : "";
    if (field.empty() || !take(")")) fail(text("just a field within ", word, "( )"));
    variable(text(word, "(", field, ")"));
  }

  void variable(const std::string& word) {
    Names& names = result_.variables;
    const int index = static_cast<int>(std::find(names.begin(), names.end(), word) - names.begin());
    if (index == Expression::max_variables) {
      throw InputError(text("the expression reads more than ", index, " names; move a part of it to Definitions"));
    }
    if (!contains(names, word)) names.push_back(word);
    push({Op::variable, index, 0});
  }

  void call(const std::string& word) {
    const auto function = functions().find(word);
    if (function == functions().end()) {
      Names known{"dx", "dy", "dz"};
      for (const auto& entry : functions()) known.push_back(entry.first);
      throw InputError(text("there is no function '", word, "'. ", suggestion(word, known)));
    }
    for (int i = 0; i < operand_count(function->second); ++i) {
      if (i > 0) expect(",");
      nested(&Parser::conditional);
    }
    expect(")");
    emit(function->second);
  }

  const std::string& source_;
  const Constants& constants_;
  Expression result_{{}, {}};
  std::size_t at_ = 0;
  int stack_depth_ = 0;
  int nesting_ = 0;
};

}  // namespace

Expression Expression::parse(const std::string& source, const Constants& constants) {
  return Parser(source, constants).parse();
}

Expression Expression::over(const std::string& source, const Names& quantities, const Constants& constants) {
  Expression expression = parse(source, constants);
  for (std::string& name : expression.variables) name = quantities.at(name[0] - 'a');
  return expression;
}

bool Expression::is_free_name(const std::string& name) {
  return starts_name(name[0]) && std::all_of(name.begin(), name.end(), continues_name) &&
         !contains({"x", "y", "z", "t", "pi"}, name);
}

std::optional<std::pair<std::string, int>> Expression::as_derivative(const std::string& variable) {
  if (variable.size() < 5 || variable[0] != 'd' || variable[2] != '(' || variable.back() != ')') return std::nullopt;
  return std::pair{variable.substr(3, variable.size() - 4), variable[1] - 'x'};
}

std::optional<double> Expression::constant() const {
  return variables.empty() ? std::optional(code.front().constant) : std::nullopt;
}

}  // namespace larmor
