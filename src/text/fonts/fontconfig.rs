//! The family aliases and font directories in fontconfig's configuration files.
//!
//! fontique applies no alias to a named family, and finds no font if libfontconfig is absent, so the files are parsed
//! here.

use super::names::normalize_name;
use crate::text::css::Generic;
use foldhash::{HashMap, HashSet};
use fontconfig_parser::{EditMode, Expression, FontConfig, Match, MatchTarget, Property, TestCompare, Value};
use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The maximum length of a chain of aliases. It bounds the recursion.
const MAX_ALIAS_DEPTH: usize = 8;

pub(super) static CONFIGURATION: LazyLock<Configuration> = LazyLock::new(Configuration::load);

pub(super) struct Configuration {
    pub font_directories: Vec<PathBuf>,
    /// By normalized family name.
    aliases: HashMap<String, Substitutes>,
}

/// The families that substitute for one family, in order of preference.
#[derive(Default)]
pub(super) struct Substitutes {
    /// These take precedence over the family itself.
    pub preferred: Vec<String>,
    /// These apply if the family is not installed.
    pub accepted: Vec<String>,
}

impl Configuration {
    fn load() -> Self {
        let directory = env::var_os("FONTCONFIG_PATH").map_or("/etc/fonts".into(), PathBuf::from);
        let path = directory.join(env::var_os("FONTCONFIG_FILE").unwrap_or("fonts.conf".into()));
        let mut config = FontConfig::default();
        let font_directories = match config.merge_config(&path) {
            Ok(()) => config.dirs.into_iter().map(|directory| directory.path).collect(),
            Err(_) => list_standard_directories(),
        };

        let mut aliases = HashMap::<_, Substitutes>::default();
        for alias in config.aliases {
            let substitutes = aliases.entry(normalize_name(&alias.alias)).or_default();
            substitutes.preferred.extend(alias.prefer);
            substitutes.accepted.extend(alias.accept);
            // A generic default only classifies a family. Applying it would skip the rest of the CSS family list.
            substitutes.accepted.extend(alias.default.into_iter().filter(|name| name.parse::<Generic>().is_err()));
        }
        for (family, mode, substitute) in config.matches.iter().flat_map(iter_family_edits) {
            let substitutes = aliases.entry(normalize_name(family)).or_default();
            match mode {
                EditMode::Assign | EditMode::AssignReplace | EditMode::Prepend | EditMode::PrependFirst => {
                    substitutes.preferred.push(substitute.into());
                }
                EditMode::Append => substitutes.accepted.push(substitute.into()),
                EditMode::AppendLast | EditMode::Delete | EditMode::DeleteAll => {}
            }
        }
        Self { font_directories, aliases }
    }

    /// The substitutes of `family`, with their own aliases expanded.
    pub fn resolve_aliases(&self, family: &str) -> Substitutes {
        self.expand_aliases(family, MAX_ALIAS_DEPTH, &mut [normalize_name(family)].into_iter().collect())
    }

    fn expand_aliases(&self, family: &str, remaining_depth: usize, visited: &mut HashSet<String>) -> Substitutes {
        let Some(direct) = self.aliases.get(&normalize_name(family)).filter(|_| remaining_depth > 0) else {
            return Substitutes::default();
        };
        let mut expand_names = |names: &[String]| {
            let mut expanded = Vec::new();
            for name in names {
                if visited.insert(normalize_name(name)) {
                    let Substitutes { preferred, accepted } = self.expand_aliases(name, remaining_depth - 1, visited);
                    expanded.extend(preferred.into_iter().chain([name.clone()]).chain(accepted));
                }
            }
            expanded
        };
        Substitutes { preferred: expand_names(&direct.preferred), accepted: expand_names(&direct.accepted) }
    }
}

/// The family, mode and substitute of each family edit in `rule`, if its only test is for one requested family.
fn iter_family_edits(rule: &Match) -> impl Iterator<Item = (&str, EditMode, &str)> {
    let family = match &rule.tests[..] {
        [test] if rule.target == MatchTarget::Pattern && test.compare == TestCompare::Eq => get_family(&test.value),
        _ => None,
    };
    rule.edits.iter().filter_map(move |edit| Some((family?, edit.mode, get_family(&edit.value)?)))
}

fn get_family(property: &Property) -> Option<&str> {
    let Property::Family(Expression::Simple(Value::String(name))) = property else { return None };
    Some(name)
}

/// The directories of fontconfig's default configuration.
fn list_standard_directories() -> Vec<PathBuf> {
    let home = env::home_dir();
    let data_home =
        env::var_os("XDG_DATA_HOME").map(PathBuf::from).or(home.as_ref().map(|home| home.join(".local/share")));
    let user_directories = [data_home.map(|directory| directory.join("fonts")), home.map(|home| home.join(".fonts"))];
    let system_directories = ["/usr/share/fonts", "/usr/local/share/fonts"].map(PathBuf::from);
    system_directories.into_iter().chain(user_directories.into_iter().flatten()).collect()
}
