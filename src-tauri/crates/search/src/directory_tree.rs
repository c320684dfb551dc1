//! The directories that hold documents, as a forest whose roots are the source directories.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use store::catalog::{self, FacetField};
use store::{Connection, FacetId, Result, directories};

use crate::api::FacetCount;
use crate::query::format_filter;

const MAX_COUNTED_DIRECTORIES: usize = 100;

struct Node {
    path: PathBuf,
    /// Less than this node's own index.
    parent: Option<usize>,
}

#[derive(Default)]
pub struct DirectoryTree {
    nodes: Vec<Node>,
    /// The nodes that directly hold a location.
    node_by_facet: FxHashMap<FacetId, usize>,
}

impl DirectoryTree {
    pub fn load(db: &mut Connection) -> Result<Self> {
        let roots = directories::list_directories(db)?;
        let roots: Vec<_> = roots.iter().map(|root| PathBuf::from(&*root.path.to_string_lossy())).collect();
        let (mut tree, mut node_by_path) = (Self::default(), FxHashMap::default());
        let facets = catalog::list_facets(db, FacetField::Directory)?;
        for facet in &facets {
            let path = Path::new(&facet.value);
            // The innermost root. A directory that has just been moved has locations outside any.
            let root = roots.iter().rfind(|root| path.starts_with(root)).map_or(path, PathBuf::as_path);
            let node = tree.insert(&mut node_by_path, path, root);
            tree.node_by_facet.insert(facet.id, node);
        }
        Ok(tree)
    }

    fn insert<'a>(
        &mut self,
        node_by_path: &mut FxHashMap<&'a Path, usize>,
        path: &'a Path,
        root: &Path,
    ) -> usize {
        if let Some(&node) = node_by_path.get(path) {
            return node;
        }
        let parent =
            path.parent().filter(|_| path != root).map(|parent| self.insert(node_by_path, parent, root));
        node_by_path.insert(path, self.nodes.len());
        self.nodes.push(Node { path: path.to_owned(), parent });
        self.nodes.len() - 1
    }

    pub fn iter_facet_ids(&self) -> impl Iterator<Item = FacetId> {
        self.node_by_facet.keys().copied()
    }

    /// Lists the facets at or below `directory`, or returns `None` if that is not in the tree.
    pub fn list_facets_below(&self, directory: &Path) -> Option<Vec<FacetId>> {
        let below =
            self.node_by_facet.iter().filter(|&(_, &node)| self.nodes[node].path.starts_with(directory));
        self.nodes.iter().any(|node| node.path == directory).then(|| below.map(|(&id, _)| id).collect())
    }

    /// Counts the matches in the children of the deepest directory that holds all `match_count` of them.
    /// `duplicates` has the facets of each match with several locations, which must count once per directory.
    pub fn count_children(
        &self,
        facet_counts: &[u32],
        duplicates: &[&[u32]],
        match_count: u32,
    ) -> Vec<FacetCount> {
        let mut counts = vec![0; self.nodes.len()];
        for (id, &node) in &self.node_by_facet {
            counts[node] = facet_counts[id.index()];
        }
        for (node, Node { parent, .. }) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                counts[parent] += counts[node];
            }
        }
        for facets in duplicates {
            let leaves = facets.iter().filter_map(|&id| self.node_by_facet.get(&FacetId(id)).copied());
            let mut ancestors: Vec<_> = leaves
                .flat_map(|leaf| std::iter::successors(Some(leaf), |&node| self.nodes[node].parent))
                .collect();
            ancestors.sort_unstable();
            for run in ancestors.chunk_by(PartialEq::eq) {
                counts[run[0]] -= run.len() as u32 - 1;
            }
        }
        let list_children = |parent: Option<usize>| -> Vec<usize> {
            (0..counts.len()).filter(|&node| counts[node] > 0 && self.nodes[node].parent == parent).collect()
        };
        let mut shown = list_children(None);
        while let [only] = shown[..]
            && counts[only] == match_count
            && let children = list_children(Some(only))
            && !children.is_empty()
        {
            shown = children;
        }
        crate::select_top_k(&mut shown, MAX_COUNTED_DIRECTORIES, |&node| {
            (Reverse(counts[node]), &self.nodes[node].path)
        });
        let describe = |node: usize| {
            let path = &self.nodes[node].path;
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
            FacetCount {
                name,
                filter: format_filter("path", &path.join("").to_string_lossy()),
                documents: counts[node],
            }
        };
        shown.into_iter().map(describe).collect()
    }
}
