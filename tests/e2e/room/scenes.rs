//! The points in the bugfix "fix add" from which most tests set out.

use super::Project;

impl Project {
    pub fn at_first_gate() -> Self {
        Self::started(Self::submit)
    }

    pub fn at_stage(slug: &str) -> Self {
        Self::started(|project| drop(project.advance_to(slug)))
    }

    /// With its plan approved.
    pub fn in_code() -> Self {
        Self::started(|project| drop(project.advance_to_code()))
    }

    pub fn signed() -> Self {
        let project = Self::new();
        project.finish_and_sign();
        project
    }

    fn started(moves: impl FnOnce(&Self)) -> Self {
        let project = Self::new();
        project.start();
        moves(&project);
        project
    }
}
