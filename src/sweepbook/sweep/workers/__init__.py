"""Getting the states run: in this process, on other cores, or on other machines."""
