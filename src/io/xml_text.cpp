#include "io/xml_text.hpp"

#include <map>
#include <nlohmann/json.hpp>

namespace larmor {

std::string xml_attribute(const std::string& value) {
  static const std::map<char, std::string> references{{'&', "&amp;"}, {'<', "&lt;"},   {'>', "&gt;"},  {'"', "&quot;"},
                                                      {'\t', "&#9;"}, {'\n', "&#10;"}, {'\r', "&#13;"}};
  using nlohmann::json;
  const auto in_utf8 = json::parse(json(value).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
  std::string result = "\"";
  for (const char letter : in_utf8) {
    const bool is_control = static_cast<unsigned char>(letter) < ' ';
    result += references.count(letter) != 0 ? references.at(letter) : is_control ? "&#xFFFD;" : std::string(1, letter);
  }
  return result + "\"";
}

}  // namespace larmor
