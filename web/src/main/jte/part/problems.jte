@import dev.stoker.protocol.Diagnostic
@import java.util.List
@param List<Diagnostic> problems
@for(var problem : problems)
  <div class="problem" role="alert">
    <p class="fact">@template.part.text(problem.message())</p>
    @if(problem.location() != null)<p><code>${problem.location().toString()}</code></p>@endif
    @if(!problem.notes().isEmpty())<pre>${String.join("\n", problem.notes())}</pre>@endif
    @if(problem.hint() != null)<p><strong>Hint:</strong> @template.part.text(problem.hint())</p>@endif
  </div>
@endfor
