"""`evaltree`, `evalforest` and `evalboost`: predicting with given trees."""
