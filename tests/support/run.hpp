#pragma once

// Runs the program as a user does, and reads what it wrote.

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "larmor/detail/core/communicator.hpp"
#include "larmor/detail/core/error.hpp"
#include "larmor/detail/core/names.hpp"

namespace larmor::test {

using Column = std::vector<double>;
using Table = std::map<std::string, Column>;

/// A deck is written as settings, 'List/Key=value', each ended by a semicolon or a line.
Names settings_of(const std::string& deck);

/// A folder that all ranks share, and that goes with its last owner.
class Folder {
 public:
  explicit Folder(const Communicator& comm = Communicator());
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string operator/(const std::string& name) const { return path_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

 private:
  Communicator comm_;
  std::filesystem::path path_;
};

struct Outcome {
  int status;
  std::string out, errors;
  std::shared_ptr<Folder> folder;  ///< The results are in "out" within it.

  Table table(const std::string& name) const;
  Table history() const { return table("history"); }
  /// The sample called "line", at the last output.
  Table last() const;
  /// An entry of summary.json by its JSON pointer, as JSON.
  std::string summary(const std::string& pointer) const;
  double count(const std::string& key) const { return std::stod(summary("/" + key)); }
};

Outcome call(const Names& arguments, const Communicator& comm = Communicator());
/// Gives a deck to a command. With a `file`, the settings change that deck.
Outcome attempt(const std::string& command, const std::string& deck, const std::string& file = "",
                const Communicator& comm = Communicator());
/// Throws unless the run ends well.
Outcome run(const std::string& deck, const Communicator& comm = Communicator());

/// Runs into the folder of an earlier run.
Outcome again(const Outcome& earlier, const std::string& deck, bool restarts = true,
              const Communicator& comm = Communicator());

void expect_refusal(const Outcome& result, const std::string& words);

/// The last value in a column of the history of a run that ends well.
double final_value(const std::string& deck, const std::string& column);
/// The run must fail for this reason, with these words.
void expect_failure(const std::string& deck, const std::string& reason, const std::string& words);

struct Place {
  double x, y, z;
};

/// The root mean square of a sampled field less its exact values.
double error_of(const Table& sample, const std::string& field, const std::function<double(const Place&)>& exact);
/// The largest difference in any column.
double difference(const Table& a, const Table& b);
double largest(const Column& column);
double smallest(const Column& column);
/// The largest change relative to the first value.
double drift(const Column& column);

}  // namespace larmor::test
