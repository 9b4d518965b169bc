//! The abstract graph for hierarchical pathfinding, as in HPA*, for one kind of agent.
//!
//! There are two levels above the nodes, both found by union-find:
//!
//! 1. A *region* is a connected component within one chunk: the nodes among which the agent can
//!    move freely without leaving that chunk.
//! 2. An *island* is a connected component of regions. Two points on different islands have no
//!    route between them, which is known without a search.
//!
//! The atlas also stores the agent's off-mesh links.

use glam::Vec3;
use rayon::prelude::*;

use super::graph::{Changes, Edge, Graph, Id};
use super::leaps::{Leap, Leaper};
use super::survey::{Node, Survey};
use super::{Agent, Move};

/// In place of the region of a node that the agent cannot be at.
const NOWHERE: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub(super) struct Region {
    /// A node that stands for it: the roomiest, or the most central.
    pub(super) anchor: Vec3,
    /// Metres a second there.
    pub(super) speed: f32,
    pub(super) next: Vec<Id>,
    /// Its member of the atlas's `islands`.
    island: u32,
}

#[derive(Clone, Debug, Default)]
struct Page {
    region_of: Vec<u8>,
    regions: Vec<Region>,
    leaps: Vec<Leap>,
}

#[derive(Clone, Debug)]
pub(super) struct Atlas {
    pub(super) agent: Agent,
    /// One for each chunk.
    pages: Vec<Page>,
    islands: Sets,
}

/// Sets that can be joined. Each is known by its least member.
#[derive(Clone, Debug)]
struct Sets(Vec<u32>);

impl Sets {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    fn least(&self, member: u32) -> u32 {
        std::iter::successors(Some(member), |&member| {
            Some(self.0[member as usize]).filter(|&next| next != member)
        })
        .last()
        .unwrap_or(member)
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}

impl Atlas {
    pub(super) fn new(agent: Agent, graph: &Graph, survey: &Survey<'_>) -> Self {
        let mut atlas = Self {
            agent,
            pages: Vec::new(),
            islands: Sets::new(0),
        };
        atlas.update(
            graph,
            survey,
            &Changes {
                made: (0..graph.chunks.len()).collect(),
                beside: Vec::new(),
            },
        );
        atlas
    }

    #[inline]
    pub(super) fn region_of(&self, node: Id) -> Option<Id> {
        let region = self.pages[node.chunk()].region_of[node.index()];
        (region != NOWHERE).then(|| Id::new(node.chunk(), region.into()))
    }

    #[inline]
    pub(super) fn region(&self, id: Id) -> &Region {
        &self.pages[id.chunk()].regions[id.index()]
    }

    pub(super) fn island_of(&self, node: Id) -> Option<u32> {
        self.region_of(node)
            .map(|region| self.islands.least(self.region(region).island))
    }

    #[inline]
    pub(super) fn leaps(&self, node: Id) -> &[Leap] {
        let leaps = &self.pages[node.chunk()].leaps;
        let from = |node: usize| leaps.partition_point(|leap| usize::from(leap.from) < node);
        &leaps[from(node.index())..from(node.index() + 1)]
    }

    fn admits(&self, node: &Node) -> bool {
        let agent = &self.agent;
        let flies = agent.steers()
            && node.room > agent.settings.radius
            && (!node.is_warded || agent.has(Move::Fly));
        flies || agent.can_be_on(node)
    }

    fn passes(&self, graph: &Graph, from: &Node, edge: &Edge) -> bool {
        (self.agent.steers() && self.agent.can_fly(&edge.link))
            || self
                .agent
                .on_foot(&edge.link, from, graph.node(edge.to))
                .is_some()
    }

    pub(super) fn update(
        &mut self,
        graph: &Graph,
        survey: &Survey<'_>,
        Changes { made, beside }: &Changes,
    ) {
        self.pages.resize_with(graph.chunks.len(), Page::default);
        let pages: Vec<Page> = made
            .par_iter()
            .map(|&chunk| self.page(graph, chunk))
            .collect();
        made.iter()
            .zip(pages)
            .for_each(|(&chunk, page)| self.pages[chunk] = page);

        let lands_in_new = |chunk: &usize| {
            self.pages[*chunk]
                .leaps
                .iter()
                .any(|leap| made.binary_search(&leap.to.chunk()).is_ok())
        };
        let leaping = Vec::from_iter(
            (0..self.pages.len())
                .filter(lands_in_new)
                .chain(made.iter().copied()),
        );
        let leaper = Leaper {
            survey,
            graph,
            agent: &self.agent,
        };
        let leaps: Vec<Vec<Leap>> = leaping
            .par_iter()
            .map(|&chunk| leaper.leaps(chunk))
            .collect();
        leaping
            .iter()
            .zip(leaps)
            .for_each(|(&chunk, leaps)| self.pages[chunk].leaps = leaps);

        let changed = [&leaping[..], beside].concat();
        let borders: Vec<Vec<Vec<Id>>> = changed
            .par_iter()
            .map(|&chunk| self.borders(graph, chunk))
            .collect();
        for (&chunk, borders) in changed.iter().zip(borders) {
            self.pages[chunk]
                .regions
                .iter_mut()
                .zip(borders)
                .for_each(|(region, next)| region.next = next);
        }
        self.join_islands(made, &changed);
    }

    fn page(&self, graph: &Graph, index: usize) -> Page {
        let (chunk, agent) = (&graph.chunks[index], &self.agent);
        let (admitted, mut sets) = (
            Vec::from_iter(chunk.nodes.iter().map(|node| self.admits(node))),
            Sets::new(chunk.nodes.len()),
        );
        for edge in chunk
            .edges
            .iter()
            .filter(|edge| edge.to.chunk() == index && usize::from(edge.from) < edge.to.index())
        {
            let (from, to) = (usize::from(edge.from), edge.to.index());
            if admitted[from] && admitted[to] && self.passes(graph, &chunk.nodes[from], edge) {
                sets.join(from, to);
            }
        }
        let (mut region_of, mut members) =
            (vec![NOWHERE; chunk.nodes.len()], Vec::<Vec<&Node>>::new());
        for node in (0..chunk.nodes.len()).filter(|&node| admitted[node]) {
            if sets.find(node) == node {
                region_of[node] = members.len() as u8;
                members.push(Vec::new());
            }
            region_of[node] = region_of[sets.find(node)];
            members[usize::from(region_of[node])].push(&chunk.nodes[node]);
        }
        let region = |nodes: Vec<&Node>| {
            let middle = nodes.iter().map(|node| node.point).sum::<Vec3>() / nodes.len() as f32;
            let merit = |node: &Node| node.room - node.point.distance(middle) * 0.5;
            let anchor = nodes
                .iter()
                .max_by(|a, b| merit(a).total_cmp(&merit(b)))
                .unwrap_or(&nodes[0]);
            let speed = if agent.steers() {
                agent.air_speed(anchor.room)
            } else {
                agent.settings.walk_speed.max(1e-3)
            };
            Region {
                anchor: anchor.point,
                speed,
                next: Vec::new(),
                island: 0,
            }
        };
        Page {
            region_of,
            regions: members.into_iter().map(region).collect(),
            leaps: Vec::new(),
        }
    }

    /// The regions to which each of a chunk's leads.
    fn borders(&self, graph: &Graph, index: usize) -> Vec<Vec<Id>> {
        let (chunk, page) = (&graph.chunks[index], &self.pages[index]);
        let mut borders = vec![Vec::new(); page.regions.len()];
        let edges = chunk.edges.iter().filter(|edge| {
            edge.to.chunk() != index
                && self.passes(graph, &chunk.nodes[usize::from(edge.from)], edge)
        });
        for (from, to) in edges
            .map(|edge| (edge.from, edge.to))
            .chain(page.leaps.iter().map(|leap| (leap.from, leap.to)))
        {
            if let Some((next, to)) = borders
                .get_mut(usize::from(page.region_of[usize::from(from)]))
                .zip(self.region_of(to))
                && !next.contains(&to)
            {
                next.push(to);
            }
        }
        borders
    }

    /// A rebuild joins islands, but parting them would take a look at every region. So that is left
    /// until many have been rebuilt, and meanwhile a search among regions finds what has been cut off.
    fn join_islands(&mut self, made: &[usize], changed: &[usize]) {
        let count: usize = self.pages.iter().map(|page| page.regions.len()).sum();
        let all = (self.islands.0.len() > count * 2).then(|| Vec::from_iter(0..self.pages.len()));
        if all.is_some() {
            self.islands = Sets::new(0);
        }
        for &chunk in all.as_deref().unwrap_or(made) {
            for region in &mut self.pages[chunk].regions {
                region.island = self.islands.0.len() as u32;
                self.islands.0.push(region.island);
            }
        }
        for region in all
            .as_deref()
            .unwrap_or(changed)
            .iter()
            .flat_map(|&chunk| &self.pages[chunk].regions)
        {
            let others = region
                .next
                .iter()
                .map(|next| self.pages[next.chunk()].regions[next.index()].island);
            others.for_each(|other| self.islands.join(region.island as usize, other as usize));
        }
    }
}
