//! Asking a running guard why.
