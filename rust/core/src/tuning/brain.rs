use super::field::{declare_choice, declare_tuning};
use super::limits::{Limits, Scale};
use super::value::{Flag, Number, Span, Value, Whole};

declare_choice! {
    /// What an Unaware guard does when it has no route.
    IdleBehavior {
        Post = "post",
        Wander = "wander",
        Sweep = "sweep",
    }
}

declare_choice! {
    /// What a Suspicious guard does.
    NoiseReaction {
        Hold = "hold",
        Investigate = "investigate",
        Rush = "rush",
        Watch = "watch",
    }
}

declare_choice! {
    /// What an Alert guard does.
    TargetReaction {
        Chase = "chase",
        Ambush = "ambush",
        Stand = "stand",
    }
}

declare_choice! {
    /// Which of several targets a guard takes.
    TargetChoice {
        MostAware = "most_aware",
        Closest = "closest",
        Persistent = "persistent",
    }
}

/// Hands the brain's tunables to the macro `$then`, after `$first`.
#[macro_export]
macro_rules! brain_tunables {
    ($then:ident! $first:tt) => {
        $then! { $first
            /// When off, the guard keeps its state but thinks nothing, calls nobody and has no destination.
            enabled: Flag = true, Limits::Flag;
            /// Fixes its pauses, holds and search times. 0 derives a seed from the node's path, so that guards do not move in step.
            random_seed: Whole = 0, Limits::Whole { max: i64::MAX };

            ["Unaware"]
            /// What it does when it has no route: hold its post, wander around it, or stay there and sweep its gaze.
            idle_behavior: IdleBehavior = IdleBehavior::Post, IdleBehavior::LIMITS;
            /// The shortest and longest pause at each waypoint or wander point.
            waypoint_pause: Span = Span::new(2.0, 5.0), Limits::Span(Scale::seconds(20.0));
            /// How far from its post it wanders.
            wander_radius: Number = 6.0, Limits::Number(Scale::metres(30.0));
            /// The whole width of a sweep, from side to side.
            sweep_angle: Number = 90.0, Limits::Number(Scale::degrees(360.0));
            /// The time for one sweep there and back.
            sweep_time: Number = 8.0, Limits::Number(Scale::seconds(30.0));

            ["Suspicious"]
            /// Hold turns and waits, then walks over only for a call, a loud noise or a further noise. Investigate always walks over after the hold. Rush runs there at once and mills about. Watch only ever turns.
            noise_reaction: NoiseReaction = NoiseReaction::Hold, NoiseReaction::LIMITS;
            /// The shortest and longest time that it stands and stares.
            suspicious_hold: Span = Span::new(2.0, 3.0), Limits::Span(Scale::seconds(10.0));
            /// A noise of at least this radius is loud, and worth walking over to.
            loud_radius: Number = 20.0, Limits::Number(Scale::metres(60.0));
            /// How long the meter must stay under the calm threshold before it returns to Unaware.
            calm_time: Number = 3.0, Limits::Number(Scale::seconds(20.0));
            /// Skips Suspicious: whatever it sees or hears for itself that would make it Suspicious makes it Alert. Calls do not.
            startles: Flag = false, Limits::Flag;
            /// Runs to a call or a loud noise at once, with no hold.
            hurries: Flag = false, Limits::Flag;
            /// It walks over to look once sight has raised the meter this far. At 100, Noise Reaction decides.
            glimpse_threshold: Number = 100.0, Limits::Number(Scale::POINTS);
            /// How many of those who heard one quiet noise walk over, nearest first. The others watch them. 0 is all.
            investigators: Whole = 0, Limits::Whole { max: 100 };

            ["Alert"]
            /// Chase runs to the target. Ambush hides nearby and waits. Stand stays put, and searches with its gaze alone. Flee runs to an alarm, or else to an ally, or else away.
            target_reaction: TargetReaction = TargetReaction::Chase, Limits::Choice(&["chase", "ambush", "stand", "flee"]);
            /// Most Aware takes the highest meter. Closest keeps taking the nearest. Persistent keeps one until it has dealt it damage or forgotten it.
            target_choice: TargetChoice = TargetChoice::MostAware, TargetChoice::LIMITS;
            /// How much nearer another target must be before Closest switches to it.
            switch_margin: Number = 2.0, Limits::Number(Scale::metres(10.0));
            /// How long it stays Alert without sight of its target.
            lose_sight_time: Number = 4.0, Limits::Number(Scale::seconds(20.0));
            /// It signals that it can strike when it sees its target this near, and a chase stops just inside it.
            strike_range: Number = 1.5, Limits::Number(Scale::metres(20.0));
            /// Repeats that signal this often while the target stays in range. 0 signals once each time it comes into range.
            strike_interval: Number = 0.0, Limits::Number(Scale::seconds(5.0));
            /// How far off it waits when the target's attack slots are all taken.
            wait_distance: Number = 4.0, Limits::Number(Scale::metres(20.0));
            /// How far it will go to lie in ambush.
            ambush_radius: Number = 15.0, Limits::Number(Scale::metres(40.0));

            ["Calls"]
            /// Allies this near become Suspicious when it calls, through walls too. 0 never calls.
            alert_radius: Number = 15.0, Limits::Number(Scale::metres(60.0));
            /// The wind-up between becoming Alert and the first call: the player's time to stop it.
            call_delay: Number = 0.0, Limits::Number(Scale::seconds(5.0));
            /// The time between calls while it sees its target.
            call_interval: Number = 3.0, Limits::Number(Scale::seconds(10.0));
            /// Keeps calling for as long as it is Alert, sight or no sight.
            calls_without_sight: Flag = false, Limits::Flag;

            ["Searching"]
            /// The shortest and longest search. It starts at the last known position, and nothing extends it. It also limits an investigation and an ambush.
            search_time: Span = Span::new(15.0, 25.0), Limits::Span(Scale::seconds(60.0));
            /// How long a walk from the last known position it looks for hiding places.
            search_radius: Number = 10.0, Limits::Number(Scale::metres(30.0));

            ["Caution"]
            /// For how long it is cautious after calming down from Alert, an alarm or a third distraction in a minute. It then investigates every noise. 0 is never.
            caution_time: Number = 0.0, Limits::Number(Scale::seconds(180.0));
            /// Multiplies its sight range while it is cautious.
            caution_range: Number = 1.25, Limits::Number(Scale::factor(3.0));
            /// Multiplies the rate at which its meter fills while it is cautious.
            caution_fill: Number = 1.5, Limits::Number(Scale::factor(3.0));

            ["Walking"]
            /// How long it tries without getting any nearer before it is stuck. Waiting for a door, a link or something that moves does not count.
            stuck_time: Number = 2.0, Limits::Number(Scale { min: 0.25, ..Scale::seconds(10.0) });
        }
    };
}

brain_tunables!(declare_tuning! {
    /// How a guard behaves in each state.
    BrainTuning with
    /// With [`TargetReaction::Stand`], this makes the reaction Flee. That enum cannot gain a variant, since programs match it in full.
    flees impl {
        fn whole_value(&self, name: &str, stored: Value) -> Value {
            if name == "target_reaction" && self.is_civilian() { Value::Whole(Self::FLEE) } else { stored }
        }

        fn keep_rest(&mut self, name: &str, value: &Value) {
            if name == "target_reaction" {
                self.flees = *value == Value::Whole(Self::FLEE);
                if self.flees {
                    self.target_reaction = TargetReaction::Stand;
                }
            }
        }
    }
});

impl BrainTuning {
    /// The number of the reaction Flee.
    pub const FLEE: i64 = TargetReaction::Stand as i64 + 1;

    /// Whether its reaction is Flee.
    pub fn is_civilian(&self) -> bool {
        self.flees && self.target_reaction == TargetReaction::Stand
    }

    /// Whether no reaction takes it from its post.
    pub(crate) fn is_mounted(&self) -> bool {
        self.noise_reaction == NoiseReaction::Watch
            && self.target_reaction == TargetReaction::Stand
            && !self.flees
    }
}
