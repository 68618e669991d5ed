"""The shipped data sets; SOURCES.md holds their credits."""
