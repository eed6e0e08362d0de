//! The estate by workspace and by each breakdown, its grants and its conversions.

use maud::{Markup, html};

use super::charts;
use super::parts::{figure, first, name, percent, rest, size, text, time};
use crate::dashboard::{Breakdown, Dashboard, Dimension, GrantFate, Stage, Tally, WorkspaceProgress};
use crate::inventory::CrawlState;
use crate::text::{count, number};

const MAX_WORKSPACES: usize = 200;
const MAX_SLICES: usize = 25;

pub fn workspaces(Dashboard { workspaces, .. }: &Dashboard) -> Markup {
    let label = |workspace: &WorkspaceProgress| {
        html! {
            (name(&workspace.connection))
            @if let Some(group) = &workspace.group { span.note { " in " (text(group)) } }
            p.note { (crawl(workspace)) }
        }
    };
    let rows =
        first(workspaces, MAX_WORKSPACES).iter().map(|workspace| (label(workspace), &workspace.progress));
    html! {
        // The heading and the progress say all that there is to say of an only workspace whose crawl is whole.
        @if !matches!(&workspaces[..], [only] if only.crawl_state == Some(CrawlState::Finished)) {
            section #workspaces {
                h2 { "Workspaces" }
                (tallies("Workspace", &Vec::from_iter(rows)))
                (rest(workspaces.len(), MAX_WORKSPACES, "workspace", "JSON"))
            }
        }
    }
}

fn crawl(workspace: &WorkspaceProgress) -> String {
    match (workspace.crawled_at, workspace.crawl_state) {
        _ if !workspace.has_catalog => "A folder of tables, with no catalog".into(),
        (Some(at), Some(CrawlState::Finished)) => format!("Crawled {}", time(at)),
        (Some(at), _) => format!("The crawl of {} has not finished", time(at)),
        (None, _) => "Not crawled".into(),
    }
}

pub fn breakdowns(Dashboard { breakdowns, .. }: &Dashboard) -> Markup {
    html! {
        @for Breakdown { dimension, label, slices } in breakdowns.iter().filter(|one| !one.slices.is_empty()) {
            @let rows = first(slices, MAX_SLICES).iter().map(|slice| {
                let is_name = *dimension == Dimension::Schema && !slice.key.is_empty();
                (if is_name { name(&slice.label) } else { text(&slice.label) }, &slice.progress)
            });
            section.whole id={ "by-" (dimension.key()) } {
                h2 { "By " (dimension.label().to_lowercase()) }
                (tallies(label, &Vec::from_iter(rows)))
                (rest(slices.len(), MAX_SLICES, &dimension.label().to_lowercase(), "CSV or JSON"))
            }
        }
    }
}

/// The headings are the bars' legend.
fn tallies(heading: &str, rows: &[(Markup, &Tally)]) -> Markup {
    let longest = rows.iter().map(|(_, tally)| tally.total.objects).max().unwrap_or_default();
    let short = |stage: Stage| if stage == Stage::Unverified { "Unverified" } else { stage.label() };
    html! {
        table.tallies {
            thead {
                tr {
                    th { (heading) } th { "Objects" } th.number { "Total" }
                    @for stage in Stage::ALL { th.number { (charts::swatch(*stage)) (short(*stage)) } }
                    th.number { "Done" } th.number { "Size" }
                }
            }
            tbody {
                @for (label, tally) in rows {
                    tr {
                        td { (label) }
                        td { (charts::stages(tally, charts::objects, longest)) }
                        (figure(tally.total.objects))
                        @for stage in Stage::ALL { (figure(tally.of(*stage).objects)) }
                        td.number { b { (percent(tally.upgraded.objects, tally.total.objects)) } }
                        td.number { (size(tally.total)) }
                    }
                }
            }
        }
    }
}

pub fn grants(Dashboard { grants, unknown_grants, .. }: &Dashboard) -> Markup {
    let most = grants.iter().map(|count| count.grants).max().unwrap_or_default();
    let class = |fate| match fate {
        GrantFate::Carried => "verified",
        GrantFate::Missing => "failed",
        GrantFate::NoEquivalent => "blocked",
        GrantFate::Waiting | GrantFate::Skipped | GrantFate::Untracked => "pending",
    };
    html! {
        section.whole #grants {
            h2 { "Grants" }
            table.counts {
                thead { tr { th { "Hive's grants" } th {} th.number { "Grants" } th.number { "Schemas and objects" } } }
                tbody {
                    @for count in grants {
                        tr {
                            td { (text(&count.label)) }
                            td { (charts::share(class(count.fate), count.grants, most)) }
                            (figure(count.grants))
                            (figure(count.securables))
                        }
                    }
                }
            }
            @if *unknown_grants > 0 {
                p.note { "Schemas and objects whose grants have not been read: " (number(*unknown_grants)) "." }
            }
        }
    }
}

pub fn conversions(Dashboard { conversions, .. }: &Dashboard) -> Markup {
    let most = conversions.iter().map(|count| count.conversions).max().unwrap_or_default();
    let badge = |format: crate::TableFormat| {
        html! { span class={ "badge " (format.to_string().to_lowercase()) } { (format.to_string()) } }
    };
    html! {
        section.whole #conversions {
            h2 { "Conversions" }
            @if conversions.is_empty() {
                p { "No table has been converted." }
            } @else {
                table.counts {
                    thead { tr { th { "Formats" } th {} th.number { "Conversions" } th.number { "Strategy" } } }
                    tbody {
                        @for count in conversions {
                            tr {
                                td { (badge(count.kind.from)) " to " (badge(count.kind.to)) }
                                td { (charts::share("neutral", count.conversions, most)) }
                                (figure(count.conversions))
                                td.number { code { (serde_json::json!(count.kind.strategy).as_str().unwrap_or_default()) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Nothing until a table has been checked.
pub fn health(Dashboard { health, .. }: &Dashboard) -> Markup {
    html! {
        @if let Some(oldest) = health.oldest_check {
            section.whole #health {
                h2 { "Table health" }
                p {
                    (count(health.checked, "table")) " checked since " (time(oldest)) ": "
                    (number(health.in_danger)) " in danger, " (number(health.with_warnings)) " with warnings, "
                    (number(health.unreadable)) " unreadable and " (number(health.healthy)) " healthy."
                }
                @if !health.findings.is_empty() {
                    table.counts {
                        thead { tr { th { "Finding" } th {} th.number { "Tables" } th.number { "Severity" } } }
                        tbody {
                            @for found in &health.findings {
                                tr {
                                    td { (found.label) }
                                    td { (charts::share("neutral", found.tables, health.checked)) }
                                    (figure(found.tables))
                                    td.number { (found.severity.label()) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
