"""Why a boosted model is wrong: in its rounds' arithmetic, in its stopping, or in its vote."""
