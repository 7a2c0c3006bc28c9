#pragma once

#include <functional>
#include <map>
#include <string>

namespace larmor::detail {

/// What a deck says to the keys that a compiled term asks for. The term is built again for each kernel, after the deck
/// has gone, so answers are kept.
struct Answers {
  enum Kind { number, name, expression };
  struct Answer {
    double number;
    std::string quantity;
  };

  std::string block;
  std::function<Answer(const std::string&, Kind)> ask;
  std::map<std::pair<std::string, Kind>, Answer> kept;

  const Answer& to(const std::string& key, Kind kind) {
    if (kept.count({key, kind}) == 0) kept[{key, kind}] = ask(key, kind);
    return kept.at({key, kind});
  }
};

}  // namespace larmor::detail
