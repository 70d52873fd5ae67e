@import dev.stoker.history.Observation
@import dev.stoker.history.RunRecord
@import dev.stoker.history.Verdicts
@import dev.stoker.ops.Runs
@import dev.stoker.web.Page
@import java.util.List
@import java.util.Map
@param Page page
@param RunRecord run
@param Map<String, Object> environment
@param String other
@param List<RunRecord> others
@param List<Runs.Difference> differences
!{var origins = Verdicts.table(environment.get(Observation.ORIGINS)); var flat = Runs.flatten(environment);}
@template.part.layout(page = page, title = "Environment of run #" + run.id(), area = "Job tracker", content = @`
  @template.part.runHead(page = page, run = run, tab = "Spark details", detail = "Environment")
  <section class="card" id="difference">
    <header>
      <h2>Difference from another run</h2>
      <form class="actions" method="get">
        <label class="inline">Compare with run<input name="other" list="others" size="8" required value="${other != null ? other : others.isEmpty() ? null : String.valueOf(others.get(0).id())}"></label>
        <datalist id="others">@for(var each : others)<option value="${each.id()}">${each.status().id()} on ${each.runtime()}</option>@endfor</datalist>
        <button class="small">Compare</button>
      </form>
    </header>
    @if(differences != null && differences.isEmpty())
      <p class="empty">Nothing differs.</p>
    @elseif(differences != null)
      <div class="scroll">
        <table class="values">
          <thead><tr><th>Name</th><th>This run</th><th>Run ${other}</th></tr></thead>
          <tbody>
          @for(var each : differences)
            <tr><th scope="row">${each.name()}</th><td>${each.first() == null ? "–" : each.first()}</td><td>${each.second() == null ? "–" : each.second()}</td></tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
  </section>
  <section class="card" id="environment">
    <header><h2>Environment</h2></header>
    <div class="scroll"><table class="values"><tbody>
      @for(var each : flat.entrySet())
        @if(!each.getKey().startsWith("conf "))<tr><th scope="row">${each.getKey()}</th><td>${each.getValue()}</td></tr>@endif
      @endfor
    </tbody></table></div>
  </section>
  <section class="card">
    <header><h2>Spark configuration</h2></header>
    <div class="scroll">
      <table class="values">
        <thead><tr><th>Key</th><th>Value</th><th>Set by</th></tr></thead>
        <tbody>
        @for(var each : Verdicts.table(environment.get(Observation.CONF)).entrySet())
          <tr><th scope="row">${each.getKey()}</th><td>${String.valueOf(each.getValue())}</td><td class="muted tight">${String.valueOf(origins.getOrDefault(each.getKey(), ""))}</td></tr>
        @endfor
        </tbody>
      </table>
    </div>
  </section>
`)
