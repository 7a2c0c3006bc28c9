#include "assembly/generator/crew_program.hpp"

#include <algorithm>
#include <set>

namespace larmor {

CrewProgram::CrewProgram(int threads, int lasting_rows, int passing_rows)
    : crew(threads), lasting_rows_(lasting_rows), rows_(lasting_rows + passing_rows) {
  tape.on_append = [this](int /*entry*/) { phases.resize(tape.size(), phase); };
}

CrewProgram::Place CrewProgram::place_of(int row) {
  const auto [is_source, which, index] = holder(row);
  if (!is_source) return {which, index};
  const Supplier& supplier = suppliers_[which];
  return {tape.entry_of(supplier.source(PerThread::wave(crew, supplier.count, index / crew))), index % crew};
}

Traced CrewProgram::read(const PerThread& rows) {
  const Holder any = holder(rows.first());
  bool are_alike = true, are_own = true;
  for (int t = 0; t < crew; ++t) {
    if (!rows.is_active(t)) continue;
    const Holder& its = holder(rows.values[t]);
    are_alike = are_alike && its.is_source == any.is_source && its.which == any.which;
    are_own = are_own && its.index == t;
  }
  if (are_alike && any.is_source)
    return suppliers_[any.which].source(rows.map([&](int row) { return holder(row).index; }));
  if (are_alike && (are_own || !tape[any.which].varies)) return tape.value(any.which);

  std::vector<Place> places(crew, {-1, 0});
  for (int t = 0; t < crew; ++t) {
    if (rows.is_active(t)) places[t] = place_of(rows.values[t]);
  }
  return exchange(places);
}

Traced CrewProgram::from_thread(const Traced& value, int thread) {
  if (value.tape == nullptr || !tape[value.entry].varies || crew == 1) return value;
  return exchange(std::vector<Place>(crew, {value.entry, thread}));
}

/// A constant stays out of shared memory, where it would tie together all that is ever read beside it.
Traced CrewProgram::exchange(std::vector<Place> places) {
  const auto constant = std::find_if(places.begin(), places.end(), [&](const Place& place) {
    return place.entry >= 0 && tape[place.entry].operation == Operation::constant;
  });
  if (constant != places.end()) {
    const int entry = constant->entry;
    PerThread takers{std::vector<int>(crew, PerThread::idle)};
    for (int t = 0; t < crew; ++t) {
      if (places[t].entry == entry) takers.values[t] = t, places[t] = {-1, 0};
    }
    const bool is_all = std::all_of(places.begin(), places.end(), [](const Place& place) { return place.entry < 0; });
    return is_all ? tape.value(entry)
                  : choose(tape.code(ThreadTables::is_active(takers), {}, true), tape.value(entry), exchange(places));
  }
  std::set<int> operands;
  for (const Place& place : places) operands.insert(place.entry);
  operands.erase(-1);
  const auto [number, is_new] = exchange_numbers_.try_emplace(places, exchanges.size());
  if (is_new) exchanges.push_back(places);
  return tape.append({Operation::exchange, {operands.begin(), operands.end()}, number->second, "", true});
}

void CrewProgram::write(const PerThread& rows, const Traced& value) {
  const int entry = tape.entry_of(value);
  for (int t = 0; t < crew; ++t) {
    if (rows.is_active(t)) holder(rows.values[t]) = {false, entry, t};
  }
}

void CrewProgram::fill(int row, int count, const Traced& uniform) {
  const int entry = tape.entry_of(uniform);
  for (int i = 0; i < count; ++i) holder(row + i) = {false, entry, i % crew};
}

void CrewProgram::supply(int row, int count, Source source, bool is_cheap) {
  for (int i = 0; i < count; ++i) holder(row + i) = {true, static_cast<int>(suppliers_.size()), i};
  suppliers_.push_back({std::move(source), count, is_cheap});
}

std::optional<CrewProgram::Source> CrewProgram::cheap_source(int row, int count) const {
  for (int i = 0; i < count; ++i) {
    const Holder& its = holder(row + i);
    if (!its.is_source || its.which != holder(row).which || its.index != i) return std::nullopt;
  }
  const Supplier& supplier = suppliers_[holder(row).which];
  return supplier.is_cheap ? std::optional(supplier.source) : std::nullopt;
}

void CrewProgram::settle(int row, int count) {
  for (int i = row; i < row + count; ++i) {
    const auto [entry, thread] = place_of(i);
    holder(i) = {false, entry, thread};
  }
}

std::vector<PerThread> CrewProgram::as_they_lie(const std::vector<int>& rows) const {
  std::vector<PerThread> waves;
  std::map<std::pair<bool, int>, std::size_t> open_waves;
  for (int k = 0; k < static_cast<int>(rows.size()); ++k) {
    const auto [is_source, which, index] = holder(rows[k]);
    const int thread = index % crew;
    const auto [open, is_new] = open_waves.try_emplace({is_source, which}, waves.size());
    if (is_new || waves[open->second].is_active(thread)) {
      open->second = waves.size();
      waves.push_back({std::vector<int>(crew, PerThread::idle)});
    }
    waves[open->second].values[thread] = k;
  }
  return waves;
}

void CrewProgram::add_effect(const PerThread& active, const std::string& statement, const Traced& value,
                             const std::vector<Traced>& operands) {
  const std::string condition = ThreadTables::is_active(active);
  Tape::Entry entry{Operation::code,
                    {tape.entry_of(value)},
                    0,
                    condition == "true" ? statement : "if (" + condition + ") " + statement};
  for (const Traced& operand : operands) entry.operands.push_back(tape.entry_of(operand));
  effects.push_back({entry, entry.operands.front()});
}

Traced CrewProgram::load(const Traced& pointer, const PerThread& offsets) {
  return tape.code("load($0 + " + tables.integer(offsets) + ")", {pointer}, !offsets.is_uniform());
}

Traced CrewProgram::coefficients(const double* table, const PerThread& places) {
  std::vector<double> numbers(crew, table[places.first()]);
  for (int t = 0; t < crew; ++t) {
    if (places.is_active(t)) numbers[t] = table[places.values[t]];
  }
  if (std::count(numbers.begin(), numbers.end(), numbers.front()) == crew) return numbers.front();
  return tape.code(tables.real(numbers), {}, true);
}

}  // namespace larmor
