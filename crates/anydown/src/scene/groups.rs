//! The names of a scene's collision groups.

use super::Scene;
use crate::invalid::{Checked, Invalid, suggest};
use crate::material::Groups;

/// The name of [`Groups::CHARACTERS`], which every scene has.
const CHARACTERS: &str = "characters";
/// The number of groups that a scene may name. The last bit of [`Groups`] is for characters.
const MAX_GROUPS: usize = 31;

impl Scene {
    /// Returns the collision group called `name`, and adds it to the scene if it is new.
    ///
    /// # Errors
    /// Fails if the name is empty, or the scene already has 31 groups of its own.
    pub fn define_group(&mut self, name: &str) -> Result<Groups, Invalid> {
        if let Some(group) = self.find_group(name) {
            return Ok(group);
        }
        if name.is_empty() {
            let cause = "a group's name is empty";
            return Err(Invalid::new("groups", cause, "give it a name"));
        }
        let index = self.group_names.len();
        if index >= MAX_GROUPS {
            return Err(too_many_groups(name));
        }
        self.group_names.push(name.to_owned());
        Ok(Groups(1 << index))
    }

    /// Returns the set of the groups that a file's `groups` key lists, and adds those that are new.
    #[cfg(feature = "formats")]
    pub(crate) fn define_groups(&mut self, names: &[String]) -> Result<Groups, Invalid> {
        let mut groups = Groups::NONE;
        for name in names {
            groups = groups.union(self.define_group(name)?);
        }
        Ok(groups)
    }

    /// Returns the set of the collision groups with these names. `characters` is [`Groups::CHARACTERS`].
    ///
    /// # Errors
    /// Fails if the scene has no group with one of the names.
    pub fn find_groups(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Groups, Invalid> {
        let mut groups = Groups::NONE;
        for name in names {
            let name = name.as_ref();
            let Some(group) = self.find_group(name) else {
                let cause = format!("nothing in the scene is in a group called `{name}`");
                let known = self.group_names.iter().map(String::as_str);
                let fix = suggest(name, known.chain([CHARACTERS]));
                return Err(Invalid::new("groups", cause, fix));
            };
            groups = groups.union(group);
        }
        Ok(groups)
    }

    fn find_group(&self, name: &str) -> Option<Groups> {
        if name == CHARACTERS {
            return Some(Groups::CHARACTERS);
        }
        let mut names = self.group_names.iter().take(MAX_GROUPS);
        let index = names.position(|known| known == name)?;
        Some(Groups(1 << index))
    }

    pub(super) fn check_group_names(&self) -> Checked {
        match self.group_names.get(MAX_GROUPS) {
            Some(name) => Err(too_many_groups(name)),
            None => Ok(()),
        }
    }
}

fn too_many_groups(name: &str) -> Invalid {
    let cause = format!("`{name}` is one group too many: a scene has at most {MAX_GROUPS}");
    Invalid::new("groups", cause, "merge groups that are ignored together")
}
