//! The flags that price or forbid a scene's navigation areas and links.

use anydown::Scene;

use crate::failure::LimitError;
use crate::terminal::escape;

/// The largest factor that `--cost` takes, which is also the largest in a scene.
const MAX_FACTOR: f32 = 1e9;

#[derive(clap::Args)]
pub(super) struct CostOptions {
    /// Multiply the time to cross the navigation areas and links with this name, in place of an area's own cost
    #[arg(long, value_name = "NAME=FACTOR", value_parser = parse_cost)]
    cost: Vec<(String, f32)>,
    /// Keep out of the navigation areas, and off the links, with this name
    #[arg(long, value_name = "NAME")]
    forbid: Vec<String>,
}

fn parse_cost(text: &str) -> Result<(String, f32), &'static str> {
    let (name, factor) = text
        .rsplit_once('=')
        .ok_or("give a name and a factor, as in mud=3")?;
    match factor.trim().parse() {
        Ok(factor) if (1.0..=MAX_FACTOR).contains(&factor) => Ok((name.trim().to_owned(), factor)),
        _ => Err("give a factor from 1 to 1e9, or use --forbid"),
    }
}

impl CostOptions {
    pub(super) fn is_given(&self) -> bool {
        !self.cost.is_empty() || !self.forbid.is_empty()
    }

    /// Returns the `costs` of a request. It fails if a name is not one of the scene's.
    pub(super) fn for_scene(&self, scene: &Scene) -> Result<Vec<(String, f32)>, LimitError> {
        let mut costs = self.cost.clone();
        costs.extend(self.forbid.iter().map(|name| (name.clone(), f32::INFINITY)));
        let areas = scene.nav_areas.iter().map(|area| &area.name);
        let links = scene.nav_links.iter().map(|link| &link.name);
        let known = areas.chain(links).filter(|name| !name.is_empty());
        for (name, _) in &costs {
            let nearest = known
                .clone()
                .min_by_key(|known| strsim::damerau_levenshtein(known, name));
            let fix = match nearest {
                Some(known) if known == name => continue,
                Some(known) => format!("the nearest name is `{}`", escape(known)),
                None => "add a `[[nav_area]]` or a `[[nav_link]]` with that name".to_owned(),
            };
            let cause = format!("no navigation area or link is named `{}`", escape(name));
            return Err(LimitError::new(cause, fix));
        }
        Ok(costs)
    }
}
