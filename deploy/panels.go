package deploy

import (
	"encoding/json"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/heatmap"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
	"github.com/grafana/grafana-foundation-sdk/go/units"

	"example.com/gclab/report/page"
)

// Sizes on Grafana's grid.
const (
	fullWidth   = 24
	panelWidth  = fullWidth / 3
	panelHeight = 8
	statHeight  = 6
)

// board collects rows and panels. They are laid out last, so that a caller can still adjust one.
type board struct {
	*dashboard.DashboardBuilder
	steps  []func()
	lastID uint32
}

type query struct{ expression, legend string }

func source() common.DataSourceRef {
	return common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}
}

func option(value string) dashboard.VariableOption {
	text := dashboard.StringOrArrayOfString{String: &value}
	return dashboard.VariableOption{Text: text, Value: text}
}

func queryVariable(name, lookup string) *dashboard.QueryVariableBuilder {
	return dashboard.NewQueryVariableBuilder(name).Datasource(source()).Query(dashboard.StringOrMap{String: &lookup}).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Sort(dashboard.VariableSortAlphabeticalAsc)
}

func labelVariable(label string) *dashboard.QueryVariableBuilder {
	return queryVariable(label, "label_values(gclab_build_info, "+label+")")
}

func newBoard(uid, title string, variables ...*dashboard.QueryVariableBuilder) *board {
	//nolint:staticcheck // every Grafana provisions this schema, and only the newest take its successor
	d := dashboard.NewDashboardBuilder(title).Uid(uid).Tags([]string{"gclab"}).
		Time("now-10m", "now").Refresh("5s").Tooltip(dashboard.DashboardCursorSyncCrosshair).
		Link(dashboard.NewDashboardLinkBuilder("gclab").Type(dashboard.DashboardLinkTypeDashboards).Tags([]string{"gclab"}).KeepTime(true)).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("data source").Type("prometheus")).
		WithVariable(labelVariable("workload"))
	for _, variable := range variables {
		d.WithVariable(variable)
	}
	d.WithVariable(dashboard.NewIntervalVariableBuilder("window").
		Description("How far back rates and percentiles look. It should hold a turn of every collector.").
		Values(dashboard.StringOrMap{String: new("10s,1m,2m,5m,15m,1h")}).Current(option("1m")))
	return &board{DashboardBuilder: d}
}

func (b *board) encode() ([]byte, error) {
	for _, step := range b.steps {
		step()
	}
	built, err := b.Build()
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(built, "", "  ")
}

func (b *board) row(title string) {
	b.steps = append(b.steps, func() { b.WithRow(dashboard.NewRowBuilder(title).Id(b.nextID())) })
}

func (b *board) nextID() uint32 {
	b.lastID++
	return b.lastID
}

// place adds a panel to a board, and returns it to be adjusted.
func place[P interface {
	cog.Builder[dashboard.Panel]
	Id(uint32) P
}](b *board, panel P) P {
	b.steps = append(b.steps, func() { b.WithPanel(panel.Id(b.nextID())) })
	return panel
}

func targets(queries []query) (all []cog.Builder[variants.Dataquery]) {
	for i, q := range queries {
		all = append(all, prometheus.NewDataqueryBuilder().RefId(string(rune('A'+i))).Expr(q.expression).LegendFormat(q.legend).Range())
	}
	return all
}

// colourByName keeps a series' colour from panel to panel, and gives a collector the one that it has in reports.
func colourByName[P interface {
	ColorScheme(cog.Builder[dashboard.FieldColor]) P
	OverrideByName(string, []dashboard.DynamicConfigValue) P
}](panel P, queries []query) P {
	for _, swatch := range page.Palette() {
		if swatch.Collector != "" && queries[0].legend == "{{collector}}" {
			colour := dashboard.FieldColor{Mode: dashboard.FieldColorModeIdFixed, FixedColor: new(page.CSS(swatch.Colour))}
			panel.OverrideByName(swatch.Collector, []dashboard.DynamicConfigValue{{Id: "color", Value: colour}})
		}
	}
	return panel.ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdPaletteClassicByName))
}

func (b *board) stat(title, description, unit string, queries ...query) {
	place(b, colourByName(stat.NewPanelBuilder(), queries)).Title(title).Description(description).Unit(unit).
		Span(panelWidth).Height(statHeight).Datasource(source()).Targets(targets(queries)).
		GraphMode(common.BigValueGraphModeNone).TextMode(common.BigValueTextModeValueAndName).
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"}))
}

func (b *board) plot(title, description, unit string, queries []query) *timeseries.PanelBuilder {
	return place(b, colourByName(timeseries.NewPanelBuilder(), queries)).Title(title).Description(description).Unit(unit).
		Span(panelWidth).Height(panelHeight).Datasource(source()).Targets(targets(queries)).
		LineWidth(2).ShowPoints(common.VisibilityModeNever).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending))
}

func (b *board) graph(title, description, unit string, queries ...query) *timeseries.PanelBuilder {
	return b.plot(title, description, unit, queries).Min(0)
}

func (b *board) stack(title, description, unit string, queries ...query) {
	b.graph(title, description, unit, queries...).LineWidth(1).FillOpacity(50).
		Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal).Group("A"))
}

// logGraph is for times, which differ between collectors a thousandfold.
func (b *board) logGraph(title, description string, queries ...query) {
	b.plot(title, description, units.Seconds, queries).
		ScaleDistribution(common.NewScaleDistributionConfigBuilder().Type(common.ScaleDistributionLog).Log(10))
}

// heatmap shows every bucket of a histogram, and colours even a single sample.
func (b *board) heatmap(title, histogram string) *heatmap.PanelBuilder {
	increase := func(metric string) string { return "increase(" + series(metric) + "[$__rate_interval])" }
	counts := sum("le", increase(histogram+"_bucket")) + " or on () sum(" + increase(histogram) + ")"
	return place(b, heatmap.NewPanelBuilder()).Title(title).Description("How many of each length. Each row is named by its upper end.").
		Span(panelWidth).Height(panelHeight + 2).Datasource(source()).MaxDataPoints(150).
		WithTarget(prometheus.NewDataqueryBuilder().RefId("A").Expr(counts).LegendFormat("{{le}}").Format(prometheus.PromQueryFormatHeatmap).Range()).
		Calculate(false).CellGap(1).YAxis(heatmap.NewYAxisConfigBuilder().Unit(units.Seconds)).
		Color(heatmap.NewHeatmapColorOptionsBuilder().Mode(heatmap.HeatmapColorModeScheme).Scheme("Viridis").Steps(64))
}
