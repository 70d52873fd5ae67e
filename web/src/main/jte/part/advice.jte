@import dev.stoker.shuffle.Explanation
@import java.util.List
@param List<Explanation.Advice> advice
@for(var each : advice)
  <div class="advice">
    <p><span class="badge warn">${each.kind()}</span> @if(each.line() != null)<code>${each.line().toString()}</code>@endif</p>
    <p>@template.part.text(each.message())</p>
    <p><strong>Change:</strong> @template.part.text(each.change())</p>
  </div>
@endfor
