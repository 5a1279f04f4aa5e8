//! Debug drawing as data: lines and labels that gizmos, the overlay and charts show alike.
