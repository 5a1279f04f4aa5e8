//! Wary's tools in the editor.
