//! Everything that the panel shows about one guard.

use wary_core::profile::Profile;
use wary_lab::audit::Status;
use wary_lab::detection::{self, Approach};
use wary_lab::report::Report;
use wary_lab::{compare, getaway, table};

use crate::lab::subject::Subject;

pub const PAGES: [&str; 5] = ["Detection", "Escape", "Audit", "Table", "Compare"];
pub const AUDIT_PAGE: i32 = 2;

#[derive(Clone, PartialEq)]
pub struct Question {
    pub subject: Subject,
    /// The profile that it is compared with, and its name.
    pub baseline: (String, Profile),
}

pub struct Answers {
    pub name: String,
    pub profile: Profile,
    pub approaches: [Approach; 8],
    pub pages: [Report; PAGES.len()],
    pub failures: usize,
}

impl Answers {
    pub fn to(Question { mut subject, baseline }: Question) -> Self {
        subject.profile.exempt = baseline.1.exempt.clone();
        let Subject { name, profile, conditions, .. } = &subject;
        let comparison = compare::measure((&baseline.0, &baseline.1), (name, profile), conditions);
        let audit = subject.audit(&comparison.b.escape);
        let pages = [
            detection::report(profile, &comparison.b.detection),
            getaway::measure(profile, conditions, comparison.b.escape.clone()).report(profile),
            audit.report(),
            table::describe(name, profile, conditions).report(),
            comparison.report(),
        ];
        let (approaches, failures) = (comparison.b.detection, audit.count(Status::Failed));
        Self { name: subject.name, profile: subject.profile, approaches, pages, failures }
    }
}
