//! The sample's views and functions. An unqualified name binds in the view's own schema.

use lakeshift_core::inventory::{
    FunctionDefinition, HIVE_CATALOG, HiveColumn, HiveObject, ObjectKind, ViewDefinition,
};

/// A name, its columns with their types, and its text.
const VIEWS: &[(&str, &str, &str)] = &[
    (
        "sales.big_orders",
        "order_id bigint; customer_id bigint; total decimal(12,2)",
        "SELECT order_id, customer_id, total\nFROM orders\nWHERE total > 500",
    ),
    (
        "sales.big_spenders",
        "customer_id bigint; segment string; orders bigint",
        "SELECT c.customer_id, c.segment, count(*) AS orders\nFROM big_orders o\nJOIN customers c ON c.customer_id = o.customer_id\nGROUP BY c.customer_id, c.segment",
    ),
    (
        "sales.daily_revenue",
        "order_date date; revenue decimal(22,2)",
        "SELECT order_date, sum(total) AS revenue\nFROM sales.orders\nGROUP BY order_date",
    ),
    (
        "sales.net_orders",
        "order_id bigint; net decimal(12,2)",
        "SELECT order_id, finance.net_amount(total, 0.25) AS net\nFROM sales.orders",
    ),
    (
        "sales.return_reasons",
        "reason string; refunded decimal(22,2)",
        "SELECT reason, sum(refund) AS refunded\nFROM hive_metastore.sales.returns\nGROUP BY reason",
    ),
    (
        "sales.best_sellers",
        "product_id bigint; units bigint",
        "WITH sold AS (\n  SELECT product_id, sum(quantity) AS units FROM order_lines GROUP BY product_id\n)\nSELECT product_id, units FROM sold WHERE units > 40",
    ),
    (
        "web.slow_pages",
        "page string; views bigint",
        "SELECT page, count(*) AS views\nFROM page_views\nWHERE load_ms > 2000\nGROUP BY page",
    ),
    (
        "web.human_visits",
        "visit_id bigint; customer_id bigint",
        "SELECT v.visit_id, v.customer_id\nFROM visits v\nWHERE v.visit_id NOT IN (SELECT visit_id FROM bot_scores WHERE score > 1.4)",
    ),
    (
        "web.visits_by_medium",
        "medium string; visits bigint",
        "SELECT r.medium, count(*) AS visits\nFROM human_visits h JOIN referrers r USING (visit_id)\nGROUP BY r.medium",
    ),
    ("web.empty_searches", "term string", "SELECT DISTINCT term FROM web.searches WHERE hits = 0"),
    (
        "supply.low_stock",
        "product_id bigint; warehouse string; on_hand int",
        "SELECT product_id, warehouse, on_hand\nFROM inventory\nWHERE on_hand < 20",
    ),
    (
        "supply.reorder_list",
        "product_id bigint; warehouse string",
        "-- Best sellers that are about to run out.\nSELECT l.product_id, l.warehouse\nFROM low_stock l\nJOIN sales.best_sellers b ON b.product_id = l.product_id",
    ),
    (
        "supply.supplier_spend",
        "supplier_id bigint; country string; spent decimal(22,2)",
        "SELECT s.supplier_id, s.country, sum(p.amount) AS spent\nFROM suppliers s JOIN purchase_orders p ON p.supplier_id = s.supplier_id\nGROUP BY s.supplier_id, s.country",
    ),
    (
        "supply.heavy_shipments",
        "shipment_id bigint; kilograms double",
        "SELECT shipment_id, kilograms(weight_grams) AS kilograms\nFROM shipments\nWHERE weight_grams > 20000",
    ),
    (
        "finance.open_invoices",
        "invoice_id bigint; due_on date; amount decimal(12,2)",
        "SELECT i.invoice_id, i.due_on, i.amount\nFROM sales.invoices i\nLEFT ANTI JOIN payments p ON p.invoice_id = i.invoice_id",
    ),
    (
        "finance.receivables",
        "due_on date; amount decimal(22,2)",
        "SELECT due_on, sum(amount) AS amount\nFROM open_invoices\nGROUP BY due_on",
    ),
    (
        "finance.cash_outlook",
        "day date; amount decimal(22,2)",
        "SELECT due_on AS day, amount FROM receivables\nUNION ALL\nSELECT order_date, revenue FROM sales.daily_revenue",
    ),
    (
        "finance.account_totals",
        "account string; amount decimal(22,2)",
        "SELECT account, sum(amount) AS amount FROM `finance`.`ledger` GROUP BY account",
    ),
    (
        "hr.headcount",
        "department string; people bigint",
        "SELECT department, count(*) AS people\nFROM employees\nGROUP BY department",
    ),
    (
        "hr.hours_worked",
        "department string; hours bigint",
        "SELECT e.department, sum(s.hours) AS hours\nFROM shifts s JOIN employees e USING (employee_id)\nGROUP BY e.department",
    ),
    (
        "marketing.campaign_cost",
        "campaign_id bigint; region string; spent decimal(22,2)",
        "SELECT c.campaign_id, c.region, sum(a.amount) AS spent\nFROM campaigns c JOIN ad_spend a USING (campaign_id)\nGROUP BY c.campaign_id, c.region",
    ),
    ("marketing.promoters", "customer_id bigint", "SELECT customer_id FROM survey_answers WHERE rating >= 9"),
    (
        "marketing.ambassadors",
        "customer_id bigint; segment string",
        "SELECT s.customer_id, s.segment\nFROM sales.big_spenders s\nWHERE EXISTS (SELECT 1 FROM promoters p WHERE p.customer_id = s.customer_id)",
    ),
    (
        "legacy.all_orders",
        "order_id bigint; amount decimal(12,2)",
        "SELECT order_id, amount FROM orders_2019\nUNION ALL\nSELECT order_id, amount FROM orders_2020",
    ),
];

pub fn all() -> Vec<HiveObject> {
    let sql = |inputs: &[&str], returns: &str, body: &str| FunctionDefinition {
        inputs: inputs.iter().map(ToString::to_string).collect(),
        returns: vec![returns.into()],
        body: Some(body.into()),
        is_deterministic: Some(true),
        data_access: Some("CONTAINS SQL".into()),
        ..FunctionDefinition::default()
    };
    let jar = FunctionDefinition {
        class: Some("com.example.udf.ParseUserAgent".into()),
        ..FunctionDefinition::default()
    };
    let functions = [
        (
            "finance",
            "net_amount",
            sql(&["gross DECIMAL(12,2)", "tax DECIMAL(4,2)"], "DECIMAL(12,2)", "gross / (1 + tax)"),
        ),
        ("supply", "kilograms", sql(&["grams BIGINT"], "DOUBLE", "grams / 1000")),
        ("web", "parse_user_agent", jar),
    ];
    let functions = functions.map(|(schema, name, function)| HiveObject {
        function: Some(function),
        ..HiveObject::new(ObjectKind::Function, schema, name)
    });
    VIEWS
        .iter()
        .map(|(name, columns, text)| view(HIVE_CATALOG, name, columns, text))
        .chain(functions)
        .collect()
}

pub fn view(catalog: &str, full_name: &str, columns: &str, text: &str) -> HiveObject {
    let (schema, name) = full_name.split_once('.').unwrap_or_default();
    let columns = typed(columns);
    let query_columns = columns.iter().map(|column| column.name.clone()).collect();
    HiveObject {
        columns: Some(columns),
        view: Some(ViewDefinition {
            text: text.into(),
            binds_in: Some(format!("{catalog}.{schema}")),
            query_columns,
        }),
        ..HiveObject::new(ObjectKind::View, schema, name)
    }
}

/// From `name type; name type`.
pub fn typed(columns: &str) -> Vec<HiveColumn> {
    let pairs = columns.split("; ").filter_map(|column| column.split_once(' '));
    pairs.map(|(name, data_type)| HiveColumn { name: name.into(), data_type: data_type.into() }).collect()
}
