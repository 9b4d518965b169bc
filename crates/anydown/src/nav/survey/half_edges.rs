//! The directed edges of a triangle mesh, sorted by their start with a counting sort. A mesh's
//! triangles mostly share vertices with those near them in its list, so lookups stay in the cache.

/// An edge of a triangle, in that triangle's direction.
#[derive(Clone, Copy, Default)]
pub(super) struct HalfEdge {
    to: u32,
    pub(super) triangle: u32,
    /// The triangle's other vertex.
    pub(super) third: u32,
}

pub(super) struct HalfEdges {
    /// The index of each vertex's first edge, and then the number of edges.
    starts: Vec<u32>,
    edges: Vec<HalfEdge>,
}

impl HalfEdges {
    pub(super) fn new(vertex_count: usize, triangles: &[[u32; 3]]) -> Self {
        let mut starts = vec![0; vertex_count + 1];
        for &vertex in triangles.as_flattened() {
            starts[vertex as usize] += 1;
        }
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut edges = vec![HalfEdge::default(); triangles.len() * 3];
        for (triangle, &[a, b, c]) in (0..).zip(triangles) {
            for [from, to, third] in [[a, b, c], [b, c, a], [c, a, b]] {
                starts[from as usize] -= 1;
                edges[starts[from as usize] as usize] = HalfEdge {
                    to,
                    triangle,
                    third,
                };
            }
        }
        for &[start, end] in starts.array_windows() {
            edges[start as usize..end as usize].sort_by_key(|edge| edge.to);
        }
        Self { starts, edges }
    }

    fn leaving(&self, vertex: usize) -> &[HalfEdge] {
        &self.edges[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Returns the edge between two vertices. If several triangles have it, this is the last one's.
    #[inline]
    pub(super) fn get(&self, from: u32, to: u32) -> Option<&HalfEdge> {
        let edges = self.leaving(from as usize);
        edges
            .get(edges.partition_point(|edge| edge.to < to))
            .filter(|edge| edge.to == to)
    }

    /// Returns the triangles that have an edge in the same direction as another triangle.
    pub(super) fn triangles_with_repeats(&self) -> impl Iterator<Item = u32> {
        let pairs =
            (0..self.starts.len() - 1).flat_map(|vertex| self.leaving(vertex).array_windows());
        pairs
            .filter(|[a, b]| a.to == b.to)
            .flat_map(|[a, b]| [a.triangle, b.triangle])
    }
}
