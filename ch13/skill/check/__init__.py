"""Is this curve right? Residuals of the relation, the ends and the start, each judged apart."""
