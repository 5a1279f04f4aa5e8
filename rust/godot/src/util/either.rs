//! Something that is of one type in 3D and of another in 2D, where the two have the same methods.

use std::ops::Deref;

use godot::prelude::*;

use super::convert::alive;

#[derive(Clone, PartialEq)]
pub enum Either<A, B> {
    In3D(A),
    In2D(B),
}

/// A node of either of two classes.
pub type Twins<A, B> = Either<Gd<A>, Gd<B>>;

/// Compiles `$act` for each side of an [`Either`].
macro_rules! either {
    ($value:expr, $it:pat => $act:expr) => {
        match $value {
            $crate::util::either::Either::In3D($it) => $act,
            $crate::util::either::Either::In2D($it) => $act,
        }
    };
}

/// The same for one of Wary's own nodes, which is bound for reading meanwhile.
macro_rules! bound {
    ($twins:expr, $it:ident => $act:expr) => {
        $crate::util::either::either!(&$twins, node => {
            let $it = node.bind();
            $act
        })
    };
}

pub(crate) use {bound, either};

impl<A, B> Either<A, B> {
    pub fn is_2d(&self) -> bool {
        matches!(self, Self::In2D(_))
    }
}

/// Lets generic code find either class.
pub trait NodeKind: Sized {
    fn of(node: &Gd<Node>) -> Option<Self>;

    /// The node, or `None` once it has been freed or if it is of neither class.
    fn alive(id: InstanceId) -> Option<Self> {
        Self::of(&alive(id)?)
    }
}

impl<A: Inherits<Node>, B: Inherits<Node>> NodeKind for Twins<A, B> {
    fn of(node: &Gd<Node>) -> Option<Self> {
        node.clone().try_cast().map(Self::In3D).or_else(|it| it.try_cast().map(Self::In2D)).ok()
    }
}

impl<T: Inherits<Node>> NodeKind for Gd<T> {
    fn of(node: &Gd<Node>) -> Option<Self> {
        node.clone().try_cast().ok()
    }
}

impl<A: Inherits<Node>, B: Inherits<Node>> Twins<A, B> {
    pub fn node(&self) -> Gd<Node> {
        either!(self, it => it.clone().upcast())
    }

    /// It may have been freed.
    pub fn id(&self) -> InstanceId {
        either!(self, it => it.instance_id_unchecked())
    }

    pub fn is_alive(&self) -> bool {
        either!(self, it => it.is_instance_valid())
    }

    pub fn is_inside(&self) -> bool {
        self.is_alive() && self.is_inside_tree()
    }
}

impl<A: Inherits<Node>, B: Inherits<Node>> Deref for Twins<A, B> {
    type Target = Node;

    fn deref(&self) -> &Node {
        either!(self, it => it.upcast_ref())
    }
}
