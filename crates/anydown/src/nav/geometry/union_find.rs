//! Disjoint sets of indices, with path halving.

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub(in crate::nav) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Returns the lowest member of the set that holds `member`.
    pub(in crate::nav) fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    pub(in crate::nav) fn join(&mut self, a: usize, b: usize) {
        let a = self.root(a);
        let b = self.root(b);
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// Returns the number of each member's set. Sets are numbered from zero, with no gaps.
    pub(in crate::nav) fn labels(&self) -> Vec<u32> {
        let mut labels = Vec::with_capacity(self.0.len());
        let mut count = 0;
        for (member, &parent) in self.0.iter().enumerate() {
            if parent as usize == member {
                labels.push(count);
                count += 1;
            } else {
                // A parent is always lower than its child, so it has its label already.
                labels.push(labels[parent as usize]);
            }
        }
        labels
    }
}
