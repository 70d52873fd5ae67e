@import dev.stoker.history.RunRecord
@import dev.stoker.protocol.Diagnostic
@import dev.stoker.report.Amounts
@import dev.stoker.web.Page
@import dev.stoker.web.Show
@import dev.stoker.web.StageGraph
@import java.util.List
@param Page page
@param RunRecord run
@param StageGraph graph
@param List<Diagnostic> problems
@template.part.layout(page = page, title = "Shuffles of run #" + run.id(), area = "Job tracker", content = @`
  @template.part.runHead(page = page, run = run, tab = "Spark details", detail = "Stages and shuffles")
  @template.part.problems(problems)
  @if(graph != null)
    !{var explanation = graph.explanation();}
    @for(var gap : explanation.gaps())<p class="banner warn"><span>@template.part.text(gap)</span></p>@endfor
    <section class="card" id="stages">
      <header>
        <h2>Stage graph</h2><span class="muted">${explanation.totals().toString()}</span>
        <div class="actions"><a href="/shuffles?pipeline=${Show.url(run.pipeline())}">Over all runs</a></div>
      </header>
      @if(graph.stages().isEmpty())
        <p class="empty">Spark ran no stage.</p>
      @else
        @template.part.graph(graph.drawing(), "Stage graph")
        <p class="foot invitation">
          A wider edge shuffles more bytes. Choose an edge or a stage for its details.
          @if(graph.stages().size() < explanation.stages().size())Only the ${graph.stages().size()} costliest stages are drawn.@endif
        </p>
      @endif
      @for(var shuffle : graph.shuffles())
        <div class="detail" id="shuffle-${shuffle.number()}" tabindex="-1">
          <h3>Shuffle ${shuffle.number()}: ${shuffle.operation()}</h3>
          <dl>
            <div><dt>Keys</dt><dd>@if(shuffle.keys().isEmpty())None named@else<code>${String.join(", ", shuffle.keys())}</code>@endif</dd></div>
            <div><dt>Source line</dt><dd>@if(shuffle.line() == null)Unknown@else<code>${shuffle.line().toString()}</code>@endif</dd></div>
            <div><dt>Bytes</dt><dd>${Amounts.bytes(shuffle.bytes())}</dd></div>
            <div><dt>Rows</dt><dd>${Show.number(shuffle.rows())}</dd></div>
            <div><dt>Skew</dt><dd>${Show.skew(shuffle.skew())}</dd></div>
            <div><dt>Spilled</dt><dd>${Amounts.bytes(shuffle.spilledBytes())}</dd></div>
          </dl>
          @if(shuffle.replanned())<p>Spark turned its join into a broadcast after it had been written.</p>@endif
          @if(graph.adviceOn(shuffle).isEmpty())<p class="muted">There is no advice for this shuffle.</p>@endif
          @template.part.advice(graph.adviceOn(shuffle))
        </div>
      @endfor
      @for(var stage : graph.stages())
        <div class="detail" id="${StageGraph.anchor(stage)}" tabindex="-1">
          <h3>Stage ${stage.id()} @template.part.badge(stage.status())</h3>
          <dl>
            <div><dt>Source line</dt><dd>@if(stage.line() == null)Unknown@else<code>${stage.line().toString()}</code>@endif</dd></div>
            <div><dt>Tasks</dt><dd>${Show.number(stage.tasks())}</dd></div>
            <div><dt>Task time</dt><dd>${Show.millis(stage.taskMillis())}</dd></div>
            <div><dt>A lost partition recomputes</dt><dd>${stage.recovery()}</dd></div>
          </dl>
          <ol>@for(var step : stage.steps())<li>${step.name()} @template.part.badge(step.wide() ? "wide" : "narrow")</li>@endfor</ol>
        </div>
      @endfor
    </section>
    @if(!graph.shuffles().isEmpty())
      <section class="card">
        <header><h2>Shuffles</h2><span class="muted">The largest first</span></header>
        <div class="scroll">
          <table>
            <thead><tr><th>Shuffle</th><th>Keys</th><th>Source line</th><th class="number">Rows</th><th class="number">Bytes</th><th class="number">Skew</th></tr></thead>
            <tbody>
            @for(var shuffle : graph.shuffles())
              <tr>
                <th scope="row"><a href="#shuffle-${shuffle.number()}">${shuffle.number()}: ${shuffle.operation()}</a></th>
                <td>${String.join(", ", shuffle.keys())}</td>
                <td>@if(shuffle.line() != null)<code>${shuffle.line().toString()}</code>@endif</td>
                <td class="number">${Show.number(shuffle.rows())}</td>
                <td class="number">${Amounts.bytes(shuffle.bytes())}</td>
                <td class="number">${Show.skew(shuffle.skew())}</td>
              </tr>
            @endfor
            </tbody>
          </table>
        </div>
      </section>
    @endif
    @if(!explanation.advice().isEmpty())
      <section class="card"><header><h2>Advice</h2><span class="muted">The costliest first</span></header><div class="body">@template.part.advice(explanation.advice())</div></section>
    @endif
  @endif
`)
