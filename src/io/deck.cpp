#include "io/deck.hpp"

#include <algorithm>
#include <map>

#include "larmor/detail/core/error.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor {

Entry* Entry::child(const std::string& wanted) {
  const auto found = std::find_if(children.begin(), children.end(), [&](const Entry& e) { return e.name == wanted; });
  return found == children.end() ? nullptr : &*found;
}

std::string Entry::apparent_type() const {
  if (!type.empty()) return type;
  if (contains({"true", "false"}, lower_case(value))) return "bool";
  char* end = nullptr;
  std::strtod(value.c_str(), &end);
  if (value.empty() || *end != '\0') return "string";
  return value.find_first_not_of("-0123456789") == std::string::npos ? "int" : "double";
}

void apply_setting(Entry& deck, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  Names path;
  std::istringstream parts(setting.substr(0, equals));
  for (std::string part; std::getline(parts, part, '/');) path.push_back(trimmed(part));
  if (equals == std::string::npos || path.empty() || contains(path, "") || path.size() > max_deck_nesting) {
    throw InputError(text("--set takes 'List/Key=value', not '", setting, "'"));
  }
  const std::string value = trimmed(setting.substr(equals + 1));

  Entry* list = &deck;
  for (const std::string& name : path) {
    auto& entries = list->children;
    const bool last = &name == &path.back();
    auto found = std::find_if(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.name == name; });
    if (value.empty() && found == entries.end()) {
      throw InputError(text("--set '", setting, "' would remove '", name, "', which the deck does not have"));
    }
    // In Terms a later entry overrides an earlier one, so a new one goes last.
    if (last && found != entries.end() && (value.empty() || list->name == "Terms")) {
      entries.erase(found);
      if (value.empty()) return;
      found = entries.end();
    }
    if (found == entries.end()) found = entries.insert(found, Entry{name, "--set", !last});
    if (found->is_list == last) {
      throw InputError(text("--set '", setting, "': '", name, last ? "' is a list" : "' is not a list"));
    }
    list = &*found;
  }
  list->origin = "--set";
  list->value = value;
  list->folder = deck.folder;
}

void overlay(Entry& base, Entry changes) {
  std::map<std::string, std::list<Entry>::iterator> old;
  for (auto entry = base.children.begin(); entry != base.children.end(); ++entry) old.emplace(entry->name, entry);
  std::list<Entry> added;
  for (Entry& change : changes.children) {
    const auto found = old.extract(change.name);
    if (!found) {
      added.push_back(std::move(change));
      continue;
    }
    const auto place = found.mapped();
    // A definition that is changed may use the new ones before it.
    if (base.name == "Definitions") base.children.splice(place, added);
    if (change.is_list && place->is_list) {
      overlay(*place, std::move(change));
      continue;
    }
    // In Terms a later entry overrides an earlier one, so a changed one goes last.
    std::list<Entry>& list = base.name == "Terms" ? added : base.children;
    if (change.is_list || !change.value.empty()) list.insert(&list == &added ? added.end() : place, std::move(change));
    base.children.erase(place);
  }
  base.children.splice(base.children.end(), added);
}

}  // namespace larmor
