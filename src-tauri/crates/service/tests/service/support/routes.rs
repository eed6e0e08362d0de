use lakeshift_core::{ConvertOptions, Review, Run, TableFormat};
use lakeshift_formats::{Folder, ReadOptions, Table};
use lakeshift_service::Service;

use super::{Lake, apply, only};

/// One way through the engine.
pub struct Route {
    pub from: TableFormat,
    pub to: TableFormat,
    pub options: ConvertOptions,
    pub start: fn(TableFormat) -> Lake,
}

impl Route {
    pub fn lake(&self) -> Lake {
        if self.options.refresh { Lake::with_late_file(self.to) } else { (self.start)(self.from) }
    }

    pub fn plan(&self, lake: &Lake, service: &Service) -> Review {
        lake.plan(service, self.to, self.options.clone())
    }

    pub fn run(&self, lake: &Lake, service: &Service) -> Run {
        only(apply(service, &self.plan(lake, service)))
    }

    pub fn is_uniform(&self) -> bool {
        (self.from, self.to) == (TableFormat::Delta, TableFormat::Iceberg) && !self.options.iceberg_physical
    }

    /// The format that takes the writes afterwards.
    pub fn owner(&self) -> TableFormat {
        if self.is_uniform() { self.from } else { self.to }
    }

    /// Where the target has a commit point, its readers find the whole table, or none, or the one before an append.
    #[track_caller]
    pub fn assert_shows_no_part(&self, lake: &Lake, context: &str) {
        let table = Table::open_as(Folder::open(&lake.table).unwrap(), self.to).unwrap();
        let commit = ["_delta_log/00000000000000000000.json", "metadata/v1.metadata.json"]
            [usize::from(self.to == TableFormat::Iceberg)];
        if matches!(self.to, TableFormat::Delta | TableFormat::Iceberg) && lake.table.join(commit).exists() {
            let rows = table.snapshot(&ReadOptions::default()).unwrap().verification().rows;
            assert!(
                rows == Lake::ROWS || (self.options.refresh && rows == Lake::ROWS - 2),
                "{context}: {rows} rows"
            );
        }
    }

    /// The folder is one table of the right format, with every row once.
    #[track_caller]
    pub fn assert_converted(&self, lake: &Lake, context: &str) {
        let folder = Folder::open(&lake.table).unwrap();
        assert_eq!(Table::open(folder.clone()).unwrap().format(), self.owner(), "{context}");
        let snapshot = Table::open_as(folder, self.to).unwrap().snapshot(&ReadOptions::default()).unwrap();
        assert_eq!(snapshot.verification().rows, Lake::ROWS, "{context}");
    }
}

/// Makes one test of `$check` for each pair, and for each option that changes the steps.
macro_rules! for_each_route {
    ($check:ident) => {
        mod $check {
            $crate::support::for_each_route!(pairs $check);
            $crate::support::for_each_route!(options $check);
            $crate::support::for_each_route!($check:
                parquet_appended_to_delta: Parquet Delta [refresh],
                parquet_appended_to_iceberg: Parquet Iceberg [refresh],
                parquet_appended_to_hudi: Parquet Hudi [refresh]
            );
        }
    };
    (without_appends: $check:ident) => {
        mod $check {
            $crate::support::for_each_route!(pairs $check);
            $crate::support::for_each_route!(options $check);
        }
    };
    (options $check:ident) => {
        $crate::support::for_each_route!($check:
            delta_with_deletes_to_iceberg: Delta Iceberg [iceberg_physical],
            iceberg_with_deletes_to_delta: Iceberg Delta [],
            parquet_rewritten_to_delta: Parquet Delta [rewrite],
            delta_rewritten_to_parquet: Delta Parquet [rewrite],
            iceberg_rewritten_to_delta_without_backup: Iceberg Delta [rewrite no_backup]
        );
    };
    (in_a_bucket: $check:ident) => {
        mod $check {
            $crate::support::for_each_route!(pairs $check);
        }
    };
    (pairs $check:ident) => {
        $crate::support::for_each_route!($check:
            parquet_to_delta: Parquet Delta [],
            parquet_to_iceberg: Parquet Iceberg [],
            parquet_unpartitioned_to_hudi: Parquet Hudi [],
            delta_to_parquet: Delta Parquet [],
            delta_to_uniform: Delta Iceberg [],
            delta_to_iceberg: Delta Iceberg [iceberg_physical],
            delta_to_hudi: Delta Hudi [],
            iceberg_to_delta: Iceberg Delta [],
            iceberg_to_parquet: Iceberg Parquet [],
            iceberg_unpartitioned_to_hudi: Iceberg Hudi [],
            hudi_to_delta: Hudi Delta [],
            hudi_unpartitioned_to_iceberg: Hudi Iceberg [],
            hudi_unpartitioned_to_parquet: Hudi Parquet []
        );
    };
    ($check:ident: $($name:ident: $from:ident $to:ident [$($option:ident)*]),*) => {$(
        #[test]
        fn $name() {
            use lakeshift_core::{ConvertOptions, TableFormat};
            use $crate::support::{Lake, Route};
            let options = ConvertOptions { $($option: true,)* ..Default::default() };
            let start = match stringify!($name) {
                name if name.contains("with_deletes") => Lake::with_deletes,
                name if name.contains("unpartitioned") => Lake::unpartitioned,
                _ => Lake::with,
            };
            super::$check(&Route { from: TableFormat::$from, to: TableFormat::$to, options, start });
        }
    )*};
}
pub(crate) use for_each_route;
