@import dev.stoker.history.RunRecord
@import dev.stoker.web.Show
@import java.util.List
@param List<RunRecord> runs
<div class="scroll">
  <table>
    <thead><tr><th>Run</th><th>Pipeline</th><th>Status</th><th>Runtime</th><th>Started</th><th class="number">Took</th><th>Error</th></tr></thead>
    <tbody>
    @for(var run : runs)
      <tr>
        <th scope="row"><a id="run-${run.id()}" href="/runs/${run.id()}">#${run.id()}</a></th>
        <td class="tight">${run.pipeline()}</td>
        <td>@template.part.badge(run.status().id())</td>
        <td>${run.runtime()}</td>
        <td class="tight">${Show.time(run.started())}</td>
        <td class="number">${Show.took(run)}</td>
        <td class="muted clipped">@if(run.error() != null)${Show.brief(run.error(), 120)}@endif</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
