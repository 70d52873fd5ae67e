@import dev.stoker.history.RunRecord
@import dev.stoker.web.Page
@import java.util.List
@param Page page
@param RunRecord run
@param String lastGood
@param List<String> runtimes
@template.part.layout(page = page, title = "Rerun as debug job", area = "Job tracker", content = @`
  <p class="crumbs"><a href="/runs">Job tracker</a> / <a href="/runs/${run.id()}">Run #${run.id()}</a></p>
  <div class="head"><h1>Rerun as debug job</h1></div>
  <form class="card form" method="post" action="/runs/${run.id()}/debug">
    @template.part.fields(page)
    <p>Repeats run #${run.id()} of <strong>${run.pipeline()}</strong>, with the same parameters, on its own runtime ${run.runtime()} and on another. It writes into scratch space, and says whether the runtime is to blame.</p>
    <label>Runtime
      <select name="runtime" required>
        @if(lastGood == null)<option value="">Choose one</option>@endif
        @for(var id : runtimes)
          <option value="${id}" selected="${id.equals(lastGood)}">${id}${id.equals(lastGood) ? " (last succeeded)" : id.equals(run.runtime()) ? " (this run)" : ""}</option>
        @endfor
      </select>
      @if(lastGood == null)<span class="help">This pipeline has not yet succeeded on another runtime than ${run.runtime()}.</span>@endif
    </label>
    <label class="check"><input type="checkbox" name="sideEffects" value="yes">Repeat it even if it uses secrets or has side effects</label>
    <div class="actions"><button class="primary">Start debug job</button><a class="button quiet" href="/runs/${run.id()}">Cancel</a></div>
  </form>
`)
