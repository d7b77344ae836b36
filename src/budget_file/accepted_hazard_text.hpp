#pragma once

#include <string>

#include "check/record_row.hpp"
#include "query/scanner.hpp"

// An accepted hazard in a record, between the word "accept" and its count:
//
//   race on "edge": mpi_call "MPI_Send" reads in "heat.cpp: send", after kernel "pack" writes in "heat.cpp: pack"

namespace kbudget::detail {

std::string write_accepted_hazard(const RowKey& hazard);
/// Throws `Error` with the line and column.
RowKey read_accepted_hazard(Scanner& scanner);

}  // namespace kbudget::detail
