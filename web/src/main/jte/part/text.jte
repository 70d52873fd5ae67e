@import dev.stoker.web.Show
@param String message
!{var parts = Show.parts(message);}@for(int index = 0; index < parts.size(); index++)@if(index % 2 == 1)<code>${parts.get(index)}</code>@else${parts.get(index)}@endif@endfor
