@import dev.stoker.ops.Trend
@import dev.stoker.web.Page
@import dev.stoker.web.Plot
@import dev.stoker.web.Show
@import java.util.List
@import java.util.Set
@param Page page
@param Set<String> pipelines
@param String pipeline
@param List<Trend.Point> points
@template.part.layout(page = page, title = "Shuffles", area = "Shuffles", content = @`
  <div class="head">
    <div><h1>Shuffles</h1><p class="facts">Time and shuffle bytes over a pipeline's last runs. Choose a point for that run's stage graph.</p></div>
    @if(!points.isEmpty())<a class="button primary" href="/runs/${points.get(points.size() - 1).run().id()}/shuffles">Stage graph of the last run</a>@endif
  </div>
  <nav class="pills" aria-label="Pipeline">
    @for(var name : pipelines)@template.part.link(href = "/shuffles?pipeline=" + Show.url(name), label = name, current = pipeline)@endfor
  </nav>
  @if(points.isEmpty())
    <section class="card"><p class="empty"><strong>No run has ended yet</strong><a href="/run?target=${Show.url(pipeline)}">Start one</a> to see what it shuffles.</p></section>
  @else
    @for(var plot : Plot.of(points))
      <section class="card">
        <header><h2>${plot.title()}</h2><span class="muted">${plot.dots().get(points.size() - 1).value()} in the last run</span></header>
        <div class="scroll canvas">
          <svg class="plot" viewBox="0 0 ${Plot.WIDTH} ${Plot.HEIGHT}" role="group" aria-label="${plot.title()} of each run">
            @for(var tick : plot.ticks())
              <line class="grid" x1="${Plot.LEFT}" x2="${Plot.WIDTH}" y1="${tick.y()}" y2="${tick.y()}"></line>
              <text x="${Plot.LEFT - 10}" y="${tick.y() + 4}" text-anchor="end">${tick.label()}</text>
            @endfor
            <polyline points="${plot.line()}"></polyline>
            @for(var dot : plot.dots())
              !{var run = dot.point().run(); boolean late = dot.edge() > Plot.WIDTH - 120;}
              @if(dot.point().formerRuntime() != null)
                <g class="upgrade">
                  <line x1="${dot.edge()}" x2="${dot.edge()}" y1="6" y2="${Plot.BOTTOM}"></line>
                  <text x="${dot.edge() + (late ? -6 : 6)}" y="16" text-anchor="${late ? "end" : "start"}">${dot.point().formerRuntime()} → ${run.runtime()}</text>
                </g>
              @endif
              !{String description = "Run " + run.id() + ", " + run.status().id() + " on " + run.runtime() + ": " + dot.value();}
              <a href="/runs/${run.id()}/shuffles" class="${Show.tone(run.status().id())}" aria-label="${description}">
                <title>${description}</title>
                <circle cx="${dot.x()}" cy="${dot.y()}" r="6"></circle>
              </a>
              @if(dot.labelled())<text x="${dot.x()}" y="${Plot.HEIGHT - 6}" text-anchor="middle">#${run.id()}</text>@endif
            @endfor
          </svg>
        </div>
      </section>
    @endfor
    <p class="muted">A dashed line marks a change of runtime. A hollow point is a run that failed or was aborted.</p>
  @endif
`)
