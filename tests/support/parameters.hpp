#pragma once

#include <Teuchos_ParameterList.hpp>

#include "support/run.hpp"

namespace larmor::test {

/// A deck's settings as a program would hand them over.
inline Teuchos::ParameterList parameters_of(const std::string& deck) {
  Teuchos::ParameterList root;
  for (const std::string& setting : settings_of(deck)) {
    const std::size_t equals = setting.find('=');
    Teuchos::ParameterList* list = &root;
    std::size_t start = 0;
    for (std::size_t slash = 0; (slash = setting.find('/', start)) < equals; start = slash + 1)
      list = &list->sublist(setting.substr(start, slash - start));
    list->set(setting.substr(start, equals - start), setting.substr(equals + 1));
  }
  return root;
}

}  // namespace larmor::test
