//! The page's frame, and the order of its sections.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::parts::{text, time};
use super::{GENERATOR, Report, charts, estate, objects, progress};
use crate::dashboard::Dashboard;
use crate::text::{count, printable};

pub fn page(report: &Report) -> Markup {
    let dashboard = &report.dashboard;
    // A browser hashes the style with plain line ends, whatever the checkout made of them.
    let style = include_str!("report.css").replace("\r\n", "\n");
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{}'; base-uri 'none'; form-action 'none'",
        STANDARD.encode(Sha256::digest(&style))
    );
    let has_objects = dashboard.progress.total.objects > 0;
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Migration report: " (printable(&dashboard.title)) }
                style { (PreEscaped(style)) }
            }
            body {
                (charts::textures())
                (heading(dashboard))
                main {
                    @if has_objects { (progress::overall(dashboard)) }
                    (progress::next_steps(dashboard))
                    @if has_objects {
                        (progress::obstacles(dashboard))
                        (progress::timeline(dashboard))
                    }
                    (estate::workspaces(dashboard))
                    @if has_objects {
                        (estate::breakdowns(dashboard))
                        (estate::grants(dashboard))
                    }
                    (estate::conversions(dashboard))
                    (estate::health(dashboard))
                    @if has_objects { (objects::table(report)) }
                }
                footer { "Made by Lakeshift " (env!("CARGO_PKG_VERSION")) ". Times are in UTC." }
            }
        }
    }
}

fn heading(Dashboard { title, made_at, is_live, workspaces, .. }: &Dashboard) -> Markup {
    let crawls = || workspaces.iter().filter_map(|workspace| workspace.crawled_at);
    let uncrawled = workspaces.iter().filter(|one| one.has_catalog && one.crawled_at.is_none()).count();
    html! {
        header {
            p.eyebrow { "Migration to Unity Catalog" }
            h1 { (text(title)) }
            p.note {
                "As of " (time(*made_at)) "."
                @if let Some(oldest) = crawls().min() {
                    @if crawls().count() > 1 { " The oldest crawl is of " } @else { " Crawled " }
                    (time(oldest)) "."
                }
            }
            @if uncrawled > 0 {
                p.warning { "Not crawled, and so not counted: " (count(uncrawled as u64, "workspace")) "." }
            }
            @if *is_live {
                p.warning { "A crawl or a run was at work, so the figures were still moving." }
            }
        }
    }
}
