#pragma once

/// Adds the numbers below `count`, by way of a View and its mirror.
int sum_below(int count);
