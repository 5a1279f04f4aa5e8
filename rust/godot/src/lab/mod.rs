//! The tuning lab, from scripts and in the editor.
