"""One folder of checks per assignment. What students must not see lies in its `staff` folder."""
