//! Declares a node whose properties are one of the core's lists of tunables.

use godot::classes::{Engine, Node};
use godot::obj::{Bounds, Gd, GodotClass, Inherits, Singleton, bounds};
use wary_core::tuning::{Relevance, Tuning};

use crate::util::{Twins, bound, either};

/// A node whose properties are one of the core's sets of tunables.
pub trait Tuned: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    type Tuning: Tuning;
    type Id;

    /// Its id in the core, once it has been in the tree of a running game.
    fn id(&self) -> Option<Self::Id>;
    fn tuning(&self) -> &Self::Tuning;
    /// Takes effect at once.
    fn retune(&mut self, tuning: Self::Tuning);
}

/// Either twin, which have the same tuning.
impl<A, B> Twins<A, B>
where
    A: Tuned + Inherits<Node>,
    B: Tuned<Tuning = A::Tuning> + Inherits<Node>,
{
    pub fn tuning(&self) -> A::Tuning {
        bound!(self, it => it.tuning().clone())
    }

    pub fn retune(&mut self, tuning: A::Tuning) {
        either!(self, it => it.bind_mut().retune(tuning));
    }
}

/// Has the inspector list a node's properties again if others now apply. Doing so at every change would end a drag.
pub(super) fn show_relevant<T: Tuning + Relevance>(node: &mut Gd<Node>, old: &T, new: &T) {
    if Engine::singleton().is_editor_hint()
        && T::FIELDS.iter().any(|it| old.applies(it.name) != new.applies(it.name))
    {
        node.call_deferred("notify_property_list_changed", &[]);
    }
}

/// Declares a node class and its 2D twin, followed by one of the core's lists of tunables.
///
/// Signals, constants and the accessors of its other properties go in the `impl` given here, since
/// Godot's bindings want them in one block. Its methods go in `#[godot_api(secondary)]` blocks, and it
/// needs `get_setup_warnings`, and a `configure` that sends its tuning to the core.
/// Properties in `last` follow the tunables. The tunables in `only_3d` and `only_2d` are left out of the other twin.
macro_rules! tuned_node {
    (
        {
            $(#[$($attribute:tt)*])*
            pub struct $class:ident($tuning:ident, $id:ident): $base:ident { $($fields:tt)* }
            only_3d $only_3d:tt
            only_2d $only_2d:tt
            $(last { $($last_fields:tt)* })?
            impl { $($items:tt)* }
        }
        $( $([$group:tt])? $(#[doc = $doc:tt])+ $name:ident : $kind:ident = $default:expr, $limits:expr; )+
    ) => { pastey::paste! {
        use $crate::util::HintOfKind as _;

        #[twin]
        #[derive(GodotClass)]
        $(#[$($attribute)*])*
        #[class(tool, init, base = $base)]
        pub struct $class {
            base: Base<$base>,
            tuning: wary_core::tuning::$tuning,
            pub(super) member: $crate::runtime::Member<wary_core::$id>,
            $($fields)*
            $(
                #[only_3d($name in $only_3d)]
                #[only_2d($name in $only_2d)]
                $(#[export_group(name = $group)])?
                $(#[doc = $doc])+
                #[export]
                #[var(
                    get = [<get_ $name>],
                    set = [<set_ $name>],
                    hint = [<OF_ $kind:upper _3 D>],
                    hint_string = $crate::util::hint_of::<wary_core::tuning::$tuning>(stringify!($name)).as_str()
                )]
                $name: PhantomVar<<wary_core::tuning::$kind as $crate::util::Exposed>::Godot>,
            )+
            $($($last_fields)*)?
        }

        #[twin]
        #[godot_api]
        impl $class {
            $($items)*
            $(
                #[only_3d($name in $only_3d)]
                #[only_2d($name in $only_2d)]
                #[func]
                fn [<get_ $name>](&self) -> <wary_core::tuning::$kind as $crate::util::Exposed>::Godot {
                    $crate::util::read(&self.tuning, stringify!($name), &self.tuning.$name)
                }

                #[only_3d($name in $only_3d)]
                #[only_2d($name in $only_2d)]
                #[func]
                fn [<set_ $name>](&mut self, value: <wary_core::tuning::$kind as $crate::util::Exposed>::Godot) {
                    self.tune(stringify!($name), $crate::util::Property::into_value(value));
                }
            )+
        }

        #[twin]
        #[godot_api]
        impl godot::classes::[<I $base>] for $class {
            // It takes a notification, since a game's script would override `enter_tree`.
            fn on_notification(&mut self, what: godot::classes::notify::[<$base Notification>]) {
                let entering = what == godot::classes::notify::[<$base Notification>]::ENTER_TREE;
                if entering && self.member.join(self.to_gd().upcast()) {
                    self.configure();
                }
                self.member.notified(what.into());
            }

            fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                if !wary_core::tuning::Relevance::applies(&self.tuning, &property.property_name.to_string()) {
                    property.usage = godot::register::info::PropertyUsageFlags::NO_EDITOR;
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_setup_warnings()
            }
        }

        #[twin]
        impl $class {
            fn tune(&mut self, name: &str, value: wary_core::tuning::Value) {
                let mut tuning = self.tuning.clone();
                let outcome = wary_core::tuning::Tuning::set(&mut tuning, name, value);
                if $crate::util::accepted(&self.base(), outcome).is_some() && tuning != self.tuning {
                    $crate::nodes::tuned::Tuned::retune(self, tuning);
                }
            }
        }

        #[twin]
        impl $crate::nodes::tuned::Tuned for $class {
            type Tuning = wary_core::tuning::$tuning;
            type Id = wary_core::$id;

            fn id(&self) -> Option<Self::Id> {
                self.member.id()
            }

            fn tuning(&self) -> &Self::Tuning {
                &self.tuning
            }

            fn retune(&mut self, tuning: Self::Tuning) {
                let old = std::mem::replace(&mut self.tuning, tuning);
                $crate::nodes::tuned::show_relevant(&mut self.to_gd().upcast(), &old, &self.tuning);
                self.configure();
                $crate::util::show_change(&self.to_gd().upcast());
            }
        }
    }};
}

pub(super) use tuned_node;
