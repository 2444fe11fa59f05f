//! Runs every code block of the README and the manual as a doctest.
