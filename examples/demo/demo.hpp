#pragma once

/// Solves a Poisson problem on an n by n periodic grid, and returns the relative residual of the solution.
double solvePoisson(int n);

/// Makes real calls fail under each policy that lets the program go on.
void showFailures();

/// Makes a real call fail under Abort.
void showAbort();
