use std::collections::HashSet;

use serde_json::Value as Json;

use super::client::unexpected;
use super::{Client, Failure};

/// Covers the difference between this machine's clock and the workspace's.
const WINDOW_MS: i64 = 30 * 60 * 1000;

impl Client {
    /// The first of this user's statements on a warehouse, from around that time, that `is_wanted`.
    pub(super) fn find_in_history(
        &self,
        warehouse_id: &str,
        around_ms: i64,
        is_wanted: &dyn Fn(&Json) -> bool,
    ) -> Result<Option<Json>, Failure> {
        let [start, end] = [-WINDOW_MS, WINDOW_MS].map(|offset| around_ms.saturating_add(offset).to_string());
        let mut filter = vec![
            ("filter_by.warehouse_ids", warehouse_id.to_owned()),
            ("filter_by.query_start_time_range.start_time_ms", start),
            ("filter_by.query_start_time_range.end_time_ms", end),
        ];
        filter.extend(self.me().map_err(Failure::NotSent)?.id.map(|id| ("filter_by.user_ids", id)));
        let (mut token, mut seen) = (None, HashSet::new());
        loop {
            let mut url = self.host.url("/api/2.0/sql/history/queries", &[]);
            url.query_pairs_mut()
                .append_pair("max_results", "1000")
                .extend_pairs(&filter)
                .extend_pairs(token.iter().map(|token| ("page_token", token)));
            let page: Json = self.get(&url)?;
            let found = page["res"].as_array().into_iter().flatten().find(|query| is_wanted(query));
            let next = page["next_page_token"]
                .as_str()
                .filter(|next| !next.is_empty() && page["has_next_page"] != false);
            match next.filter(|_| found.is_none()) {
                None => return Ok(found.cloned()),
                Some(next) if seen.insert(next.to_owned()) => token = Some(next.to_owned()),
                // Workspaces have been known to ignore a token that comes with a filter.
                Some(_) if !filter.is_empty() => filter.clear(),
                Some(_) => {
                    return Err(Failure::Unanswered(unexpected("the query history's pages go in a circle")));
                }
            }
        }
    }
}
