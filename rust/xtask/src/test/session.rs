//! What the steps of one test run share, each part prepared when first needed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use tempfile::TempDir;

use super::verdict::Tally;
use crate::addon::{self, Profile};
use crate::files;
use crate::godot::Godot;
use crate::workspace::Workspace;

pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub filter: Option<&'a str>,
    /// The tests run in Godot so far.
    pub tally: Tally,
    /// How the addon is built.
    pub profile: Profile,
    godot: Option<Rc<Godot>>,
    // Failures are kept too, so that each is waited for and printed only once.
    has_tried_godot: bool,
    imported: BTreeMap<PathBuf, bool>,
}

impl<'a> Session<'a> {
    pub fn new(workspace: &'a Workspace, filter: Option<&'a str>) -> Self {
        Self {
            workspace,
            filter,
            tally: Tally::default(),
            profile: Profile::Debug,
            godot: None,
            has_tried_godot: false,
            imported: BTreeMap::new(),
        }
    }

    /// The engine, with the addon built for it.
    pub fn godot(&mut self) -> Result<Rc<Godot>> {
        if !self.has_tried_godot {
            self.has_tried_godot = true;
            let godot = Godot::find()?;
            addon::build(self.workspace, self.profile)?;
            self.godot = Some(Rc::new(godot));
        }
        self.godot.clone().ok_or(anyhow!("Godot or the addon is missing: see above"))
    }

    /// An imported, private copy of a project, with `settings` as its `override.cfg`.
    pub fn stage(&mut self, project: &Path, settings: &str) -> Result<TempDir> {
        let godot = self.godot()?;
        match self.imported.get(project) {
            Some(true) => {}
            Some(false) => return Err(anyhow!("the import failed: see above")),
            None => {
                let result = godot.import(project);
                self.imported.insert(project.to_owned(), result.is_ok());
                result?;
            }
        }
        let copy = self.workspace.scratch()?;
        let _lock = files::lock(&project.join(".godot"))?;
        for file in files::list(project)? {
            if !file.starts_with(".godot/shader_cache") && !file.ends_with(files::LOCK) {
                files::install(&project.join(&file), &copy.path().join(&file))?;
            }
        }
        // Copies share the `user://` folder, where they would fight over one log file.
        let no_log = "[debug]\nfile_logging/enable_file_logging.pc=false\n";
        fs::write(copy.path().join("override.cfg"), format!("{no_log}{settings}"))?;
        Ok(copy)
    }
}
